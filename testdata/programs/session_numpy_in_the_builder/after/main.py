"""The builder draws from numpy's global generator, which the training loop goes on using."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

np.random.seed(6)


def random_features(inputs, size):
    projection = store.once(np.random.randn)(2, size).astype(np.float32)
    return tf.cos(tf.matmul(inputs, projection))


x_spec = tf.TensorSpec([None, 2], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)
readout = store.new(np.random.randn(6, 1) * 0.1, dtype=tf.float32)
optimizer = optimizers.RMSProp(0.05)


@store.repeatable
def compute_prediction(x):
    return tf.matmul(random_features(x, 6), readout)


@calls.step(x_spec)
def prediction(x):
    return compute_prediction(x)


@calls.step(x_spec, y_spec)
def train_step(x, y):
    prediction = compute_prediction(x)
    loss = tf.reduce_mean(tf.abs(prediction - y))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for step in range(4):
    batch = np.random.randn(8, 2)
    print("%.5f" % train_step(batch, batch[:, :1] ** 2).numpy())
print(prediction([[0.0, 1.0]]).numpy(), "%.5f" % np.random.rand())
