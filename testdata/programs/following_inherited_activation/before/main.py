"""A cell that extends a stock one, and calls the activation that its base class keeps."""
import numpy as np
import tensorflow as tf


class Leaky(tf.nn.rnn_cell.BasicRNNCell):
    def __call__(self, inputs, state, scope=None):
        with tf.variable_scope("leaky"):
            kernel = tf.get_variable("kernel", [2, 3], initializer=tf.constant_initializer(0.4))
            state = 0.5 * state + self._activation(tf.matmul(inputs, kernel))
        return state, state


x = tf.placeholder(tf.float32, [None, 4, 2])
_, last = tf.nn.dynamic_rnn(Leaky(3, activation=tf.nn.softsign), x, dtype=tf.float32)
loss = tf.reduce_sum(tf.square(last))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([loss, train], {x: np.arange(8.0).reshape(1, 4, 2) / 8})[0])
