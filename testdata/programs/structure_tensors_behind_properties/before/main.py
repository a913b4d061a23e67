"""A model gives its tensors out through properties, and a flag picks one of two helpers that read a global input."""
import sys

import tensorflow as tf

shift = tf.placeholder(tf.float32, [])


def shifted(values):
    return values + shift


def scaled(values):
    return values * shift


class Model:
    def __init__(self):
        self._inputs = tf.placeholder(tf.float32, [None])
        gain = tf.get_variable("gain", initializer=0.5)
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


def epoch(sess, model, op):
    outputs, _ = sess.run([model.outputs, op], {model.inputs: [1.0, 2.0]})
    return outputs


adjust = shifted if len(sys.argv) > 1 else scaled
adjusted = adjust(tf.constant([1.0, 3.0]))
model = Model()
train = tf.train.GradientDescentOptimizer(0.1).minimize(model.cost)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(epoch(sess, model, train))
    print(sess.run(adjusted, {shift: 0.25}))
