import sys

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


def power(matrix, n):
    return matrix if n < 2 else tf.matmul(matrix, power(matrix, n - 1))


class Model:
    @trace.recorded
    def __init__(self, streams):
        self.streams = streams
        if self.streams:
            rows = tf.compat.v1.data.Dataset.from_tensor_slices(np.float32([[1, 2], [3, -4]])).repeat().batch(2)
            self.inputs = rows.make_one_shot_iterator().get_next()
        else:
            self.inputs = trace.input(tf.float32, [2, 2])
        self.loss = tf.reduce_mean(tf.square(power(tf.compat.v1.layers.dense(self.inputs, 2, tf.tanh), 4)))
        self.step = tf.compat.v1.train.GradientDescentOptimizer(0.01).minimize(self.loss)
        self.train_step = trace.function(dict, [self.step, self.loss])

    def train(self):
        if self.streams:
            feed = {}
        else:
            feed = {self.inputs: np.eye(2)}
        return self.train_step.numpy(feed)[1]


with trace.recording():
    model = Model(len(sys.argv) > 1)
with trace.Weights():
    trace.initialize()
    for _ in range(2):
        print(model.train())
