"""Each model opens a Session and initializes everything in it, which leaves the other model's weights alone."""
from helpers import *
from settings import flags

from tf_support import trace


class Model:
    @trace.recorded
    def __init__(self, name):
        with tf.compat.v1.variable_scope(name):
            self.x = trace.input(tf.float32, [None, 2])
            self.loss = tf.reduce_mean(project(self.x) ** 2)
            self.train = tf.compat.v1.train.GradientDescentOptimizer(flags().rate).minimize(self.loss)
        self.weights = trace.Weights()
        self.weights.initialize()
        self.fit_step = self.weights.function([self.x], [self.loss, self.train])

    def fit(self):
        return self.fit_step.numpy([[1.0, 2.0], [3.0, -1.0]])[0]


with trace.recording():
    first = Model("first")
    print(first.fit(), first.fit())
    second = Model("second")
    print(first.fit(), second.fit())
