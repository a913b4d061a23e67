"""A helper returns its variables with its output, and one network is copied into another."""
import numpy as np
import tensorflow as tf


class Net(object):
    def __init__(self, name, source=None):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.out, self.weights = self._layers(name)
        self.train = tf.train.GradientDescentOptimizer(0.2).minimize(tf.reduce_mean(tf.square(self.out - 1)))
        self.pull = None
        if source is not None:
            self.pull = [own.assign(other) for own, other in zip(self.weights, source.weights)]

    def _layers(self, name):
        with tf.variable_scope(name):
            out = tf.layers.dense(tf.layers.dense(self.x, 3, tf.tanh), 1)
        return out, tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, name)


online = Net("online")
target = Net("target", online)
data = np.random.RandomState(39).randn(4, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        sess.run(online.train, {online.x: data})
        if step % 2 and target.pull is not None:
            sess.run(target.pull)
        print("%.5f %.5f" % (sess.run(target.out, {target.x: data})[0, 0], sess.run(online.weights[0])[0, 0]))
