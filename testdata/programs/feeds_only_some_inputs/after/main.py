"""One helper makes the prediction and the loss, and the prediction is fetched without labels."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers
from tf_support.weight_store import store


def network(x, y):
    hidden = layers.dense(x, 4, tf.tanh)
    guess = layers.dense(hidden, 1)
    if y is not None:
        error = guess - y  # signed
        loss = tf.reduce_mean(tf.square(error))
        reduce_max = tf.reduce_max(error)
    else:
        loss = reduce_max = None
    return guess, loss, reduce_max


x_spec = tf.TensorSpec([None, 2], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)
optimizer = optimizers.Adam(0.1)


@store.repeatable
def compute_overshoot(x, y):
    return network(x, y)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def compute_guess(x):
    y = None  # not fed to this step
    guess, loss, overshoot = compute_overshoot(x, y)
    return guess


@calls.direct
@tf.function(input_signature=[x_spec, y_spec], autograph=False)
def train_step(x, y):
    guess, loss, overshoot = compute_overshoot(x, y)
    optimizer.minimize(loss)
    return None, overshoot


train_step.get_concrete_function()  # creates the weights

data = np.random.RandomState(35).randn(5, 2)
for _ in range(3):
    print("%.5f" % feeds.to_numpy(train_step(data, data[:, :1]))[1])
print("%.5f" % compute_guess(data).numpy()[0, 0])
