"""Cells that a loop makes anew in one reusing scope have the same weights."""
import numpy as np
import tensorflow as tf


def encode(x):
    for _ in range(2):
        with tf.variable_scope("encoder", reuse=tf.AUTO_REUSE):
            x, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), x, dtype=tf.float32)
    return x


x = tf.placeholder(tf.float32, [None, 3, 2])
loss = tf.reduce_mean(tf.square(encode(x) - 0.5))
train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print("%.5f" % sess.run([train, loss], {x: np.arange(6.0).reshape(1, 3, 2) / 6})[1])
