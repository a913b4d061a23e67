"""Each turn makes its own weights, some only by a setting, and the sizes carry over from turn to turn."""
import numpy as np
import tensorflow as tf


class Net:
    def __init__(self, sizes, use_bias=True):
        self.x = tf.placeholder(tf.float32, [None, 3])
        branches = []
        for size in sizes:
            with tf.name_scope("branch-%d" % size):
                # The kernel
                shape = [3, size]
                W = tf.Variable(tf.truncated_normal(shape, stddev=0.5), name="W")
                out = tf.matmul(self.x, W)
                if use_bias:
                    b = tf.Variable(tf.constant(0.1, shape=[size]), name="b")
                    out = out + b
                branches.append(tf.reduce_sum(tf.tanh(out), 1) / size)
        self.loss = tf.reduce_mean(tf.square(tf.add_n(branches) - 1))
        self.step = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)


def stack(x, sizes):
    width = 3
    for i in range(len(sizes)):
        w = tf.get_variable("w%d" % i, [width, sizes[i]])
        x = tf.tanh(tf.matmul(x, w))
        width = sizes[i]
    return x


net = Net([2, 4, 5])
other = tf.placeholder(tf.float32, [None, 3])
error = tf.reduce_mean(tf.square(stack(other, [6, 7, 1]) - 0.5))
fit = tf.train.GradientDescentOptimizer(0.1).minimize(error)
rows = np.arange(6.0).reshape(2, 3) / 6
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f %.5f" % (sess.run([net.step, net.loss], {net.x: rows})[1], sess.run([fit, error], {other: rows})[1]))
