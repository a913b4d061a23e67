"""Dropout that is off unless its rate is fed."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(3)
inputs, targets = random.randn(12, 5), random.randn(12, 1)

x = tf.placeholder(tf.float32, [None, 5])
y = tf.placeholder(tf.float32, [None, 1])
keep_prob = tf.placeholder_with_default(1.0, [])
w1 = tf.Variable(tf.truncated_normal([5, 7], stddev=0.4))
w2 = tf.Variable(tf.truncated_normal([7, 1], stddev=0.4))
hidden = tf.nn.dropout(tf.nn.relu(tf.matmul(x, w1)), keep_prob)
loss = tf.losses.mean_squared_error(y, tf.matmul(hidden, w2))
train = tf.train.AdamOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(4):
        noisy, _ = sess.run([loss, train], {x: inputs, y: targets, keep_prob: 0.7})
        clean = sess.run(loss, {x: inputs, y: targets})
        print("with dropout %.5f, without %.5f" % (noisy, clean))
