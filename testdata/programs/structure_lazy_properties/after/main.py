"""Each part of the graph is built when it is first asked for."""
import functools

import numpy as np
import tensorflow as tf

from tf_support import calls, layers, losses, optimizers, updates
from tf_support.weight_store import store


def once(method):
    slot = "_" + method.__name__

    @functools.wraps(method)
    def cached(self):
        if not hasattr(self, slot):
            setattr(self, slot, method(self))
        return getattr(self, slot)

    return property(cached)


class Model:
    def __init__(self, data, target):
        self.data = data
        self.target = target
        self.optimize

    @once
    def prediction(self):
        return tf.sigmoid(layers.dense(self.data, 1))

    @once
    def error(self):
        return losses.log_loss(self.target, self.prediction)

    @once
    def optimize(self):
        return store.add_optimizer(optimizers.RMSProp(0.1)).deferred_minimize(self.error)


points = np.random.RandomState(13).randn(12, 2)
data_spec = tf.TensorSpec([None, 2], tf.float32)
target_spec = tf.TensorSpec([None, 1], tf.float32)


@store.repeatable
def build_model(data, target):
    return Model(data, target)


@calls.direct
@tf.function(input_signature=[data_spec, target_spec], autograph=False)
def compute_error(data, target):
    model = build_model(data, target)
    return model.error


@calls.direct
@tf.function(input_signature=[data_spec, target_spec], autograph=False)
def train_step(data, target):
    model = build_model(data, target)
    updates.apply_updates(model.optimize)


compute_error.get_concrete_function()  # creates the weights

for _ in range(4):
    train_step(points, points[:, :1] > 0)
    print("%.5f" % compute_error(points, points[:, :1] > 0).numpy())
