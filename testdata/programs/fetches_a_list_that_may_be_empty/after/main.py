import sys

import tensorflow as tf

from tf_support import trace


class Model:
    @trace.recorded
    def __init__(self, bounded):
        self.x = trace.input(tf.float32, [])
        self.weight = tf.Variable(0.5)
        self.limits = []
        self.loss = tf.square(self.weight * self.x - 3)
        if bounded:
            self.limits.append(tf.compat.v1.assign(self.weight, tf.clip_by_value(self.weight, 0.0, 1.1)))
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.weights = trace.Weights()
        self.weights.initialize()
        self.train_step = self.weights.function([self.x], [self.train, self.loss])
        self.limits_step = self.weights.function([], self.limits)

    def fit(self):
        for step in range(4):
            print(self.train_step.numpy(1.3)[1])
            if len(self.limits) > 0:
                self.limits_step()


with trace.recording():
    Model(sys.argv[1] == "bounded").fit()
