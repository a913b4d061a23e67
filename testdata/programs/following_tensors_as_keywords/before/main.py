"""An object takes its tensors as keywords, and a loop fills an array of tensors."""
import numpy as np
import tensorflow as tf


class Problem(object):
    def __init__(self, **parts):
        self.__dict__.update(parts)
        self.x = tf.placeholder(tf.float32, [None])


def sums(values, weights):
    if weights is not None:
        weights = values * weights
    steps = tf.TensorArray(tf.float32, 3)
    for index in range(3):
        steps = steps.write(index, tf.reduce_sum(values) * index)
    return steps.stack(), weights


gain = tf.Variable(1.5)
problem = Problem(squared=gain * gain, size=2)
totals, weighted = sums(problem.x * problem.squared, np.ones(problem.size, np.float32))
train = tf.train.GradientDescentOptimizer(0.01).minimize(tf.reduce_sum(totals))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(train, {problem.x: [1.0, 2.0]})
        print(sess.run(problem.squared))
        print(sess.run([totals, weighted], {problem.x: [1.0, 2.0]}))
