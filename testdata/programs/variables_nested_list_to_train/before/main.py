"""`var_list` is a list of lists, and a sum of penalties grows on an attribute."""
import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.kernels = [tf.Variable([[0.5], [-1.0]]), tf.Variable([[2.0]])]
        self.biases = [tf.Variable([0.1])]
        self.penalty = 0
        self.out = tf.matmul(tf.matmul(self.x, self.kernels[0]) + self.biases[0], self.kernels[1])
        for kernel in self.kernels:
            self.penalty += tf.nn.l2_loss(kernel)
        self.loss = tf.reduce_mean(tf.square(self.out)) + 0.1 * self.penalty
        self.train = tf.train.AdamOptimizer(0.1).minimize(self.loss, var_list=[self.kernels, self.biases])


model = Model()
data = np.random.RandomState(41).randn(4, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(model.train, {model.x: data})
        print("%.5f" % sess.run(model.loss, {model.x: data}))
