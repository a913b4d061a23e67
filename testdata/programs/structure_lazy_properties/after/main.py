"""Each part of the graph is built when it is first asked for."""
import functools

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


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
        return tf.sigmoid(tf.compat.v1.layers.dense(self.data, 1))

    @once
    def error(self):
        return tf.compat.v1.losses.log_loss(self.target, self.prediction)

    @once
    def optimize(self):
        return tf.compat.v1.train.RMSPropOptimizer(0.1).minimize(self.error)


points = np.random.RandomState(13).randn(12, 2)
with trace.recording():
    data = trace.input(tf.float32, [None, 2])
    target = trace.input(tf.float32, [None, 1])
    model = Model(data, target)
    weights = trace.Weights()
    trace.initialize()
    for _ in range(4):
        train_step = trace.function([data, target], model.optimize)
        train_step(points, points[:, :1] > 0)
        error_step = trace.function([data, target], model.error)
        print("%.5f" % error_step.numpy(points, points[:, :1] > 0))
