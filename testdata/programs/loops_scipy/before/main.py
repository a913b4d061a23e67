"""SciPy minimizes a loss that holds a derivative."""
import numpy as np
import tensorflow as tf


class Fit(object):
    def __init__(self):
        self.t = tf.placeholder(tf.float32, [None])
        self.rate = tf.Variable(0.2)
        slope = tf.gradients(self.rate * tf.square(self.t), self.t)[0]
        self.loss = tf.reduce_mean(tf.square(slope - 3 * self.t))
        self.optimizer = tf.contrib.opt.ScipyOptimizerInterface(self.loss, method="L-BFGS-B", options={"maxiter": 9})
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())
        self.losses = []

    def train(self, times):
        feed = {self.t: times}
        self.optimizer.minimize(self.sess,
                                feed_dict=feed,  # the same at every evaluation
                                fetches=[self.loss],
                                loss_callback=self.losses.append)
        print("%.4f %.3f" % (self.losses[0], self.sess.run(self.rate)))


Fit().train(np.linspace(0, 1, 5))
