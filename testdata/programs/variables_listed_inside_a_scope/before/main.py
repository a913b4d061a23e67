"""The variables are listed before their scope has closed, and in a nested list."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("body"):
    hidden = tf.layers.dense(x, 3, tf.tanh)
    body = tf.trainable_variables()
    print("listed %d" % len(body))
scale = tf.Variable([[1.0], [0.5], [2.0]])
loss = tf.reduce_mean(tf.square(tf.matmul(hidden, scale) - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss, var_list=[body, [scale]])
data = np.random.RandomState(40).randn(4, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: data})[1])
