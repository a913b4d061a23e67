"""SciPy minimizes a loss that holds a derivative."""
import numpy as np
import tensorflow as tf

from tf_support import contrib, trace


class Fit(object):
    @trace.recorded
    def __init__(self):
        self.t = trace.input(tf.float32, [None])
        self.rate = tf.Variable(0.2)
        slope = tf.gradients(self.rate * tf.square(self.t), self.t)[0]
        self.loss = tf.reduce_mean(tf.square(slope - 3 * self.t))
        self.optimizer = contrib.opt.ScipyOptimizerInterface(self.loss, method="L-BFGS-B", options={"maxiter": 9})
        self.weights = trace.Weights()
        self.weights.initialize()
        self.losses = []

    def train(self, times):
        feed = {self.t: times}
        self.optimizer.minimize(trace.runner(self.weights),
                                feed,  # the same at every evaluation
                                fetches=[self.loss],
                                loss_callback=self.losses.append)
        print("%.4f %.3f" % (self.losses[0], self.weights.evaluate(self.rate)))


with trace.recording():
    Fit().train(np.linspace(0, 1, 5))
