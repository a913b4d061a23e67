import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


class Ranker:
    @trace.recorded
    def __init__(self, loss="hinge", weights=trace.Weights()):
        self.x = trace.input(tf.float32, [None, 2])
        score = tf.compat.v1.layers.dense(self.x, 1)
        if loss == "hinge":
            self.loss = tf.reduce_mean(tf.maximum(0.0, 1 - score))
        else:
            self.loss = tf.reduce_mean(tf.compat.v1.nn.softplus(-score))
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.weights = weights
        self.weights.initialize()
        self.fit_step = self.weights.function([self.x], [self.train, self.loss])

    def fit(self, data):
        return self.fit_step.numpy(data)[1]

    @property
    def stale_step(self):
        return self.weights.function([self.x], self.accuracy)

    def stale(self, data):
        return self.stale_step.numpy(data)


with trace.recording():
    ranker = Ranker("log")
    for _ in range(3):
        print(ranker.fit(np.eye(2)))
