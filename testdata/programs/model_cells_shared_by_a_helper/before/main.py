"""A helper makes its cells anew at each call, and its scope decides which calls share their weights."""
import numpy as np
import tensorflow as tf


def encode(x, scope):
    with tf.variable_scope(scope, reuse=tf.AUTO_REUSE):
        cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(size) for size in (3, 4)])
        outputs, _ = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
        return tf.layers.dense(outputs[:, -1], 1)


x = tf.placeholder(tf.float32, [None, 3, 2])
left, right, third = encode(x, "pair"), encode(x * 2, "pair"), encode(x * 3, "alone")
loss = tf.reduce_mean(tf.square(left - 0.5) + tf.square(right + 0.5) + tf.square(third - 1))
train = tf.train.GradientDescentOptimizer(0.2).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print("%.5f" % sess.run([train, loss], {x: np.arange(6.0).reshape(1, 3, 2) / 6})[1])
