"""A placeholder exists, and is fed, only for one setting."""
import sys

import numpy as np
import tensorflow as tf

weighted = sys.argv[1] == "weighted"
x = tf.placeholder(tf.float32, [None, 2])
errors = tf.square(tf.layers.dense(x, 1) - 1)
if weighted:
    weights = tf.placeholder(tf.float32, [None, 1])
    errors = errors * weights
loss = tf.reduce_mean(errors)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
data = np.random.RandomState(37).randn(4, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        feed = {x: data}
        if weighted:
            feed[weights] = np.abs(data[:, :1])
        print("%.5f" % sess.run([train, loss], feed)[1])
