import collections
import types

import numpy as np
import tensorflow as tf


def weight(start):
    return tf.Variable(start * np.ones((2, 2)), dtype=tf.float32)


class Model(object):
    def __init__(self, depth):
        self.x = tf.placeholder(tf.float32, [None, 2])
        h = self.x
        self.first = weight(0.3)
        self.ws = [None] * depth
        for i in range(depth):
            self.ws[i] = weight(0.1 * (i + 1))
        h = tf.matmul(h, self.first)
        for w in self.ws:
            h = tf.tanh(tf.matmul(h, w))
        self.cost = tf.reduce_mean(tf.square(h - 1))
        self.update = tf.train.GradientDescentOptimizer(0.1).minimize(self.cost)


model = Model(int("2"))
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(3):
    sess.run(model.update, {model.x: np.ones((1, 2))})
    print("%.4f" % sess.run(model.cost, {model.x: np.ones((1, 2))}))
