import sys

import numpy as np
import tensorflow as tf

from tf_support import trace

COUNTS = {}


class Mix:
    def __init__(self, rows, columns, inputs):
        COUNTS["mix"] = COUNTS.get("mix", 0) + 1
        self.scale = inputs["scale"]
        with tf.compat.v1.variable_scope("mix_%d" % COUNTS["mix"]):
            self.weights = tf.Variable(np.linspace(-1, 1, rows * columns, dtype="f").reshape(rows, columns))

    def __call__(self, values):
        return tf.tanh(tf.matmul(values, self.weights)) * self.scale


class Stack:
    def __init__(self, name, inputs):
        self.name, self.inputs = name, inputs
        self.parts = []
        self.loss = 0

    def assemble(self):
        with tf.compat.v1.variable_scope(self.name):
            self.add_parts()
        values = self.inputs["x"]
        for part in self.parts:
            values = part(values)
        self.own = tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.GLOBAL_VARIABLES, scope=self.name)
        self.loss += tf.reduce_mean(tf.square(values - self.inputs["y"]))
        self.update = tf.compat.v1.train.AdamOptimizer(0.1).minimize(self.loss)

    def save(self, variables):
        trace.Saver(self.own).save(variables, self.name)


class Shallow(Stack):
    def __init__(self, inputs):
        Stack.__init__(self, "shallow", inputs)
        self.assemble()

    def add_parts(self):
        self.parts.append(Mix(3, 2, self.inputs))


class Deep(Stack):
    def __init__(self, inputs):
        Stack.__init__(self, "deep", inputs)
        self.assemble()

    def add_parts(self):
        self.parts.append(Mix(3, 4, self.inputs))
        self.parts.append(Mix(4, 2, self.inputs))


with trace.recording():
    inputs = {
        "x": trace.input(tf.float32, [None, 3]),
        "y": trace.input(tf.float32, [None, 2]),
        "scale": trace.optional_input(1.0, []),
    }
    kind = Deep if sys.argv[1] == "deep" else Shallow
    model = kind(inputs)

    variables = trace.Weights()
    trace.initialize()
    feed = {inputs["x"]: np.eye(3), inputs["y"]: np.eye(3, 2)}
    update_step = trace.function(dict, [model.update, model.loss])
    loss_step = trace.function(dict, model.loss)
    for step in range(3):
        print(update_step.numpy({inputs["scale"]: 0.5, **feed})[1], loss_step.numpy(feed))
