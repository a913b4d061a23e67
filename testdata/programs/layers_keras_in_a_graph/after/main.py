"""Keras layers, stock and the project's own, in a graph that a Session runs."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store


class Gate(tf.keras.layers.Layer):
    def __init__(self, width):
        super(Gate, self).__init__()
        self.strength = self.add_weight("strength", shape=[width], initializer=tf.ones_initializer())

    def call(self, inputs):
        return inputs * tf.sigmoid(self.strength)


x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.Adam(0.1)


@calls.step(x_spec)
def train_step(x):
    out = store.adopt(Gate, 3)(store.adopt(tf.keras.layers.Dense, 3, activation="tanh")(x))
    loss = tf.reduce_mean(tf.square(out - 0.3))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

data = np.random.RandomState(46).randn(4, 2)
for _ in range(3):
    print("%.5f" % train_step(data).numpy())
