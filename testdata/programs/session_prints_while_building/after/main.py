"""Figures that the builder prints appear once, and in their place."""
import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store


def block(inputs, width):
    outputs = layers.dense(inputs, width, tf.tanh)
    store.first_time(print)("block of width %d" % outputs.get_shape()[1])
    return outputs


x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.Adam(0.1)


@store.repeatable
def compute_hidden(x):
    return block(block(x, 4), 3)


@calls.step(x_spec)
def loss(x):
    hidden = compute_hidden(x)
    return tf.reduce_mean(tf.square(hidden - 1))


@calls.step(x_spec)
def train_step(x):
    hidden = compute_hidden(x)
    loss = tf.reduce_mean(tf.square(hidden - 1))
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

data = np.random.RandomState(42).randn(4, 2)
train_step(data)
print("%.5f" % loss(data).numpy())


@calls.step(x_spec)
def hidden(x):
    hidden = compute_hidden(x)
    store.first_time(print)("the width is %d" % hidden.shape.as_list()[1])
    return hidden


hidden.get_concrete_function()  # creates the weights

print("%.5f" % hidden(data).numpy()[0, 0])
