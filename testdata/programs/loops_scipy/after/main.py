"""SciPy minimizes a loss that holds a derivative."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, scipy_optimizer
from tf_support.weight_store import store


class Fit(object):
    def __init__(self):
        self.rate = store.new(0.2)
        self.objective_and_loss.get_concrete_function()  # creates the weights
        self.losses = []

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)], autograph=False)
    def objective_and_loss(self, t):
        slope = tf.gradients(self.rate * tf.square(t), t)[0]
        loss = tf.reduce_mean(tf.square(slope - 3 * t))
        self.optimizer = scipy_optimizer.ScipyOptimizerInterface(loss, method="L-BFGS-B", options={"maxiter": 9})
        return self.optimizer.objective, [loss]

    def train(self, times):
        feed = {"t": times}
        # the same at every evaluation
        self.optimizer.minimize(lambda: feeds.to_numpy(self.objective_and_loss(**feed)),
                                loss_callback=self.losses.append)
        print("%.4f %.3f" % (self.losses[0], self.rate.numpy()))


Fit().train(np.linspace(0, 1, 5))
