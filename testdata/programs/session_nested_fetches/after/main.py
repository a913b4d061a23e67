"""Fetches dictionaries, tuples and nested lists, with a feed that is built beforehand."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds

samples_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.centre = keras.Variable([0.5, -0.5])

    def call(self, samples):
        distances = tf.norm(samples - self.centre, axis=1)
        spread = tf.reduce_mean(distances)
        return distances, spread


model = Model()
optimizer = keras.optimizers.SGD(0.4)


@calls.step(samples_spec)
def spread_and_distances(samples):
    distances, spread = model(samples)
    return spread, [distances, model.centre]


@calls.step(samples_spec)
def train_step(samples):
    with tf.GradientTape() as tape:
        distances, spread = model(samples)
    move = optimizer.apply(tape.gradient(spread, model.trainable_variables), model.trainable_variables)
    return {"move": move, "spread": spread, "each": distances}


feed = {"samples": np.random.RandomState(2).randn(6, 2)}
for _ in range(3):
    result = feeds.to_numpy(train_step(**feed))
    print(result["move"], "%.5f" % result["spread"], "%.5f" % result["each"].max())
(mean, [each, position]) = feeds.to_numpy(spread_and_distances(**feed))
print("%.5f" % mean, each.shape, each.dtype, position)
