"""Lists of variables that an op packs into one tensor."""
import numpy as np
import tensorflow as tf

rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x = tf.placeholder(tf.float32, [None, 2])
gain, damping = tf.Variable(0.5), tf.Variable(0.2)
members = [tf.Variable([1.0, 2.0]), tf.Variable([0.5, -1.0])]
count = tf.Variable(2, trainable=False)

scaled = x * tf.stack([gain, damping]) * tf.reduce_mean(members, 0)
loss = tf.reduce_mean(scaled[:count] ** 2) + tf.reduce_sum(tf.ones([count, 2]))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: rows})
        print(sess.run(loss, {x: rows}))
