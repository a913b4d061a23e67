"""SciPy minimizes a loss that holds a derivative."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, scipy_optimizer
from tf_support.weight_store import store


class Fit(object):
    def __init__(self):
        self.rate = store.new(0.2)
        self.optimizer = scipy_optimizer.Minimizer(method="L-BFGS-B", options={"maxiter": 9})
        self.losses = []

    @calls.step(tf.TensorSpec([None], tf.float32))
    def optimizer_objective_and_loss(self, t):
        slope = tf.gradients(self.rate * tf.square(t), t)[0]
        loss = tf.reduce_mean(tf.square(slope - 3 * t))
        optimizer_objective = [loss, tf.gradients(loss, store.trainable())]
        return optimizer_objective, loss

    def train(self, times):
        feed = {"t": times}
        self.optimizer.minimize(store.trainable(),
                                lambda: list(feeds.to_numpy(self.optimizer_objective_and_loss(**feed))),
                                loss_callback=self.losses.append)  # the same at every evaluation

        print("%.4f %.3f" % (self.losses[0], self.rate.numpy()))


Fit().train(np.linspace(0, 1, 5))
