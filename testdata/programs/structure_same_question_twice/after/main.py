import sys

import numpy as np
import tensorflow as tf

from tf_support import feeds, iterators, layers, optimizers, tracing


def power(matrix, n):
    return matrix if n < 2 else tf.matmul(matrix, power(matrix, n - 1))


class Model:
    def __init__(self, streams):
        self.streams = streams
        self.inputs_spec = None
        if self.streams:
            rows = tf.data.Dataset.from_tensor_slices(np.float32([[1, 2], [3, -4]])).repeat().batch(2)
        else:
            self.inputs_spec = tf.TensorSpec([2, 2], tf.float32)
        self.optimizer = optimizers.GradientDescent(0.01)

        @tracing.with_inputs([self.inputs_spec])
        def train_step(inputs=None):
            inputs_tensor = inputs
            if self.streams:
                inputs_tensor = iterators.make_one_shot_iterator(rows).get_next()
            loss = tf.reduce_mean(tf.square(power(layers.dense(inputs_tensor, 2, tf.tanh), 4)))
            self.optimizer.minimize(loss)
            return None, loss

        self.train_step = train_step
        train_step.get_concrete_function()  # creates the weights

    def train(self):
        if self.streams:
            feed = {}
        else:
            feed = {"inputs": np.eye(2)}
        return feeds.to_numpy(self.train_step(**feeds.arguments(self.train_step, feed)))[1]


model = Model(len(sys.argv) > 1)
for _ in range(2):
    print(model.train())
