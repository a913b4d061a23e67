"""The class is chosen by an argument, and each class has placeholders of its own."""
import sys

import numpy as np
import tensorflow as tf


class Linear(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.loss = tf.reduce_mean(tf.square(tf.layers.dense(self.x, 1) - 1))
        self.update = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)


class Deep(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        hidden = tf.layers.dense(self.x, 3, tf.tanh)
        self.loss = tf.reduce_mean(tf.abs(tf.layers.dense(hidden, 1) - 1))
        self.update = tf.train.AdamOptimizer(0.1).minimize(self.loss)


model = Deep() if sys.argv[1] == "deep" else Linear()
data = np.random.RandomState(33).randn(5, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        feed = {model.x: data}
        print("%.5f" % sess.run([model.update, model.loss], feed)[1])
