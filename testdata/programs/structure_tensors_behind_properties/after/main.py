"""A model gives its tensors out through properties, and a flag picks one of two helpers that read a global input."""
import sys

import tensorflow as tf

from tf_support import trace

with trace.recording():
    shift = trace.input(tf.float32, [])


def shifted(values):
    return values + shift


def scaled(values):
    return values * shift


class Model:
    @trace.recorded
    def __init__(self):
        self._inputs = trace.input(tf.float32, [None])
        gain = tf.compat.v1.get_variable("gain", initializer=0.5)
        self._outputs = gain * self._inputs
        self._cost = tf.reduce_mean(tf.square(self._outputs - 2))

    @property
    def inputs(self):
        return self._inputs

    @property
    def outputs(self):
        return self._outputs

    @property
    def cost(self):
        return self._cost


def epoch(model, op):
    epoch_step = trace.function([model.inputs], [model.outputs, op])
    outputs, _ = epoch_step.numpy([1.0, 2.0])
    return outputs


with trace.recording():
    adjust = shifted if len(sys.argv) > 1 else scaled
    adjusted = adjust(tf.constant([1.0, 3.0]))
    model = Model()
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(model.cost)
with trace.Weights():
    trace.initialize()
    for _ in range(2):
        print(epoch(model, train))
    adjusted_step = trace.function([shift], adjusted)
    print(adjusted_step.numpy(0.25))
