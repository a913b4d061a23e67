"""The author's own layer class holds variables, and the model holds a list of such layers."""
import numpy as np
import tensorflow as tf


class Dense:
    def __init__(self, rows, columns):
        self.W = tf.Variable(tf.random_normal([rows, columns]))
        self.b = tf.Variable(tf.zeros([columns]))

    def forward(self, x):
        return tf.tanh(tf.matmul(x, self.W) + self.b)


class Network:
    def __init__(self, sizes):
        self.layers = []
        for rows, columns in zip(sizes, sizes[1:]):
            self.layers.append(Dense(rows, columns))
        self.x = tf.placeholder(tf.float32, [None, sizes[0]])
        out = self.x
        for layer in self.layers:
            out = layer.forward(out)
        self.cost = tf.reduce_mean(tf.square(out - 0.25))
        self.train = tf.train.MomentumOptimizer(0.05, 0.9).minimize(self.cost)

    def update(self, sess, rows):
        return sess.run([self.cost, self.train], {self.x: rows})[0]


first, second = Network([2, 3, 1]), Network([2, 5, 4, 1])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f %.5f" % (first.update(sess, np.ones((2, 2))), second.update(sess, np.ones((2, 2)) / 2)))
