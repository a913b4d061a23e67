"""Double precision all the way through."""
import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 1], tf.float64)


@store.repeatable
def compute_hidden(x):
    return layers.dense(x, 3, tf.tanh)


@calls.step(x_spec)
def create_weights(x):
    compute_hidden(x)


create_weights.get_concrete_function()  # creates the weights

gain = store.new(0.1, dtype=tf.float64)
optimizer = optimizers.Adam(0.1)


@calls.step(x_spec)
def train_step(x):
    hidden = compute_hidden(x)
    output = np.array([1.0, 2.0, 3.0]) * gain * hidden
    loss = tf.reduce_mean(tf.square(output - 1.0))
    optimizer.minimize(loss)
    return loss


@calls.step(x_spec)
def tiny(x):
    # Single precision would round this to zero.
    return ((x + 1e-10) - x) * 1e10


for _ in range(4):
    value = train_step([[0.5], [1.0]]).numpy()
    print("%.6f" % value, value.dtype)
print("%.3f" % tiny([[1.0]]).numpy()[0, 0])
