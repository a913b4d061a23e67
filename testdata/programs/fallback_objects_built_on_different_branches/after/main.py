import numpy as np
import tensorflow as tf

from tf_support import trace


def linear(x):
    return tf.matmul(x, tf.compat.v1.get_variable("w", initializer=[[0.5], [-1.0]]))


class Fit(object):
    @trace.recorded
    def __init__(self, weighted):
        self.weighted = weighted
        self.x = trace.input(tf.float32, [None, 2])
        errors = tf.square(linear(self.x) - 1.0)
        if weighted:
            self.weight = trace.input(tf.float32, [])
            self.loss = tf.reduce_mean(self.weight * errors)
        else:
            self.loss = tf.reduce_sum(errors)
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.01).minimize(self.loss)
        self.train_fn = trace.function([self.x], [self.train, self.loss])

    @property
    def train_step(self):
        return trace.function([self.x, self.weight], [self.train, self.loss])

    def learn(self, rows):
        if self.weighted:
            return self.train_step.numpy(rows, 0.5)[1]
        return self.train_fn.numpy(rows)[1]


with trace.recording():
    with tf.compat.v1.variable_scope("plain"):
        plain = Fit(False)
    with tf.compat.v1.variable_scope("weighted"):
        weighted = Fit(True)
    print(len(tf.compat.v1.trainable_variables()))
with trace.Weights():
    trace.initialize()
    for _ in range(3):
        print(plain.learn(np.arange(6).reshape(3, 2)), weighted.learn(np.ones((1, 2))))
