"""Lists of variables that an op packs into one tensor."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x_spec = tf.TensorSpec([None, 2], tf.float32)
gain, damping = store.new(0.5), store.new(0.2)
members = [store.new([1.0, 2.0]), store.new([0.5, -1.0])]
count = store.new(2, trainable=False)

optimizer = optimizers.GradientDescent(0.1)


def compute_loss(x):
    scaled = x * tf.stack([gain, damping]) * tf.reduce_mean(members, 0)
    return tf.reduce_mean(scaled[:count] ** 2) + tf.reduce_sum(tf.ones([count, 2]))


@calls.step(x_spec)
def loss(x):
    return compute_loss(x)


@calls.step(x_spec)
def train_step(x):
    loss = compute_loss(x)
    optimizer.minimize(loss)


for _ in range(3):
    train_step(rows)
    print(loss(rows).numpy())
