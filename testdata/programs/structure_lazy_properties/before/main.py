"""Each part of the graph is built when it is first asked for."""
import functools

import numpy as np
import tensorflow as tf


def once(method):
    slot = "_" + method.__name__

    @functools.wraps(method)
    def cached(self):
        if not hasattr(self, slot):
            setattr(self, slot, method(self))
        return getattr(self, slot)

    return property(cached)


class Model:
    def __init__(self, data, target):
        self.data = data
        self.target = target
        self.optimize

    @once
    def prediction(self):
        return tf.sigmoid(tf.layers.dense(self.data, 1))

    @once
    def error(self):
        return tf.losses.log_loss(self.target, self.prediction)

    @once
    def optimize(self):
        return tf.train.RMSPropOptimizer(0.1).minimize(self.error)


points = np.random.RandomState(13).randn(12, 2)
data = tf.placeholder(tf.float32, [None, 2])
target = tf.placeholder(tf.float32, [None, 1])
model = Model(data, target)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(4):
    sess.run(model.optimize, {data: points, target: points[:, :1] > 0})
    print("%.5f" % sess.run(model.error, {data: points, target: points[:, :1] > 0}))
