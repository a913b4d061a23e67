"""Sizes were `Dimension`s: arithmetic kept them so, and an unknown one was neither equal nor unequal."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers, sizes
from tf_support.weight_store import store


def flatten(tensor):
    _, height, width = tensor.get_shape()
    return tf.reshape(tensor, [-1, (height * width)])


def count_weights():
    total = 0
    for variable in store.trainable():
        size = 1
        for length in variable.get_shape():
            size *= length
        total += size
    return total


rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.new([[0.5, -0.2], [0.1, 0.3]])
sizes.Size(x_spec.shape[1]).assert_is_compatible_with(2)
cells = sizes.Size(x_spec.shape[0]) * x_spec.shape[1]
print(cells is None, x_spec.shape[1], list(x_spec.shape)[1], count_weights())

optimizer = optimizers.GradientDescent(0.1)


def forward(x):
    hidden = tf.matmul(flatten(tf.expand_dims(x, 1)), w)
    if sizes.Size(hidden.shape[0]) > 1:
        hidden *= 2
    if sizes.Size(hidden.shape[0]) != x_spec.shape[1]:
        hidden *= 3
    if sizes.same_shape(hidden.get_shape(), x_spec.shape):
        hidden += x
    if hidden.get_shape()[1:] == x_spec.shape[1:]:
        hidden += 0.5 * x
    half = hidden.get_shape()[1] // 2
    return tf.reduce_mean(hidden[:, : half] ** 2)


@calls.step(x_spec)
def loss(x):
    return forward(x)


@calls.step(x_spec)
def train_step(x):
    loss = forward(x)
    optimizer.minimize(loss)


for _ in range(3):
    train_step(rows)
    print(loss(rows).numpy())
