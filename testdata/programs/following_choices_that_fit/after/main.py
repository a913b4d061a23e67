"""Picks a model and a function by a setting, where only some of the choices fit their use."""
import argparse

import tensorflow as tf
import numpy as np
from tf_support import calls

np.set_printoptions(legacy="1.25")

parser = argparse.ArgumentParser()
parser.add_argument("--plain", action="store_true")
args = parser.parse_args()
x_spec = tf.TensorSpec([None], tf.float32)


class Plain(object):
    def __init__(self, inputs):
        self.output = inputs + 1.0


class Gated(object):
    def __init__(self, inputs):
        self.gate = tf.sigmoid(inputs)
        self.output = inputs * self.gate


def show(compute_op):
    print(compute_op([0.5]).numpy())


def main(training):
    kind = Plain if args.plain else Gated

    @calls.step(x_spec)
    def output_and_gate(x):
        model = kind(x)
        return model.output, model.gate

    @calls.step(x_spec)
    def compute_op(x):
        model = kind(x)
        return 2.0 * model.output

    if training:
        print([value.numpy() for value in output_and_gate([1.0, -2.0])])
    else:
        show(compute_op=compute_op)


main(training=True)
