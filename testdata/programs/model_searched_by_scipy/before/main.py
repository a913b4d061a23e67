"""Adam and then L-BFGS, on a model class."""
import numpy as np
import tensorflow as tf


class Fit:
    def __init__(self, sizes):
        self.weights = [tf.Variable(tf.random_normal([a, b], dtype=tf.float64)) for a, b in zip(sizes, sizes[1:])]
        self.unused = tf.Variable(1.0, dtype=tf.float64)
        self.x = tf.placeholder(tf.float64, [None, 1])
        self.loss = self.error()
        self.search = tf.contrib.opt.ScipyOptimizerInterface(self.loss,
                                                             method="L-BFGS-B",
                                                             options={"maxiter": 2})
        self.adam = tf.train.AdamOptimizer(0.01).minimize(self.loss)
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def error(self):
        y = tf.matmul(tf.tanh(tf.matmul(self.x, self.weights[0])), self.weights[1])
        return tf.reduce_mean(tf.square(y - tf.sin(3 * self.x)))

    def train(self, rows):
        feed = {self.x: rows}
        self.sess.run(self.adam, feed)
        self.search.minimize(self.sess, feed_dict=feed, fetches=[self.loss], loss_callback=self.show)
        self.show(self.sess.run(self.loss, feed))

    def show(self, loss):
        print("%.4f" % loss)


Fit([1, 3, 1]).train(np.linspace(0, 1, 5)[:, None])
