"""A placeholder exists, and is fed, only for one setting."""
import sys

import numpy as np
import tensorflow as tf
import keras

from tf_support import feeds, tracing

weighted = sys.argv[1] == "weighted"
x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.errors = keras.layers.Dense(1)


model = Model()
weights_spec = None
if weighted:
    weights_spec = tf.TensorSpec([None, 1], tf.float32)
optimizer = keras.optimizers.SGD(0.1)


@tracing.with_inputs([x_spec, weights_spec])
def train_step(x, weights=None):
    with tf.GradientTape() as tape:
        errors = tf.square(model.errors(x) - 1)
        if weighted:
            errors = errors * weights
        loss = tf.reduce_mean(errors)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return None, loss


data = np.random.RandomState(37).randn(4, 2)
for _ in range(3):
    feed = {"x": data}
    if weighted:
        feed["weights"] = np.abs(data[:, :1])
    print("%.5f" % feeds.to_numpy(train_step(**feed))[1])
