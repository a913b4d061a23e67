"""The class is chosen by an argument, and each class has placeholders of its own."""
import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers
from tf_support.weight_store import store


class Linear(object):
    def __init__(self):
        self.sgd = store.add_optimizer(optimizers.GradientDescent(0.1))
        self.update_step.get_concrete_function()  # creates the weights

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def update_step(self, x):
        loss_tensor = tf.reduce_mean(tf.square(layers.dense(x, 1) - 1))
        self.sgd.minimize(loss_tensor)
        return None, loss_tensor


class Deep(object):
    def __init__(self):
        self.optimizer = store.add_optimizer(optimizers.Adam(0.1))
        self.update_step.get_concrete_function()  # creates the weights

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def update_step(self, x):
        hidden = layers.dense(x, 3, tf.tanh)
        loss = tf.reduce_mean(tf.abs(layers.dense(hidden, 1) - 1))
        self.optimizer.minimize(loss)
        return None, loss


model = Deep() if sys.argv[1] == "deep" else Linear()
data = np.random.RandomState(33).randn(5, 2)
store.initialize()
for _ in range(3):
    feed = {"x": data}
    print("%.5f" % feeds.to_numpy(model.update_step(**feed))[1])
