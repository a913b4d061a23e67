"""Sizes were `Dimension`s: arithmetic kept them so, and an unknown one was neither equal nor unequal."""
import numpy as np
import tensorflow as tf


def flatten(tensor):
    _, height, width = tensor.get_shape()
    return tf.reshape(tensor, [-1, (height * width).value])


def count_weights():
    total = 0
    for variable in tf.trainable_variables():
        size = 1
        for length in variable.get_shape():
            size *= length
        total += size
    return total.value


rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
x.get_shape()[1].assert_is_compatible_with(2)
cells = x.get_shape()[0] * x.get_shape()[1]
print(cells.value is None, x.get_shape()[1]._value, list(x.get_shape())[1].value, count_weights())

hidden = tf.matmul(flatten(tf.expand_dims(x, 1)), w)
if hidden.shape[0] > 1:
    hidden *= 2
if hidden.shape[0] != x.shape[1]:
    hidden *= 3
if hidden.get_shape() == x.get_shape():
    hidden += x
if hidden.get_shape()[1:] == x.get_shape()[1:]:
    hidden += 0.5 * x
half = hidden.get_shape()[1] // 2
loss = tf.reduce_mean(hidden[:, : half.value] ** 2)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: rows})
        print(sess.run(loss, {x: rows}))
