import sys

import numpy as np
import tensorflow as tf

COUNTS = {}


class Mix:
    def __init__(self, rows, columns, inputs):
        COUNTS["mix"] = COUNTS.get("mix", 0) + 1
        self.scale = inputs["scale"]
        with tf.variable_scope("mix_%d" % COUNTS["mix"]):
            self.weights = tf.Variable(np.linspace(-1, 1, rows * columns, dtype="f").reshape(rows, columns))

    def __call__(self, values):
        return tf.tanh(tf.matmul(values, self.weights)) * self.scale


class Stack:
    def __init__(self, name, inputs):
        self.name, self.inputs = name, inputs
        self.parts = []
        self.loss = 0

    def assemble(self):
        with tf.variable_scope(self.name):
            self.add_parts()
        values = self.inputs["x"]
        for part in self.parts:
            values = part(values)
        self.own = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope=self.name)
        self.loss += tf.reduce_mean(tf.square(values - self.inputs["y"]))
        self.update = tf.train.AdamOptimizer(0.1).minimize(self.loss)

    def save(self, sess):
        tf.train.Saver(self.own).save(sess, self.name)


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


inputs = {
    "x": tf.placeholder(tf.float32, [None, 3]),
    "y": tf.placeholder(tf.float32, [None, 2]),
    "scale": tf.placeholder_with_default(1.0, []),
}
kind = Deep if sys.argv[1] == "deep" else Shallow
model = kind(inputs)

sess = tf.Session()
sess.run(tf.global_variables_initializer())
feed = {inputs["x"]: np.eye(3), inputs["y"]: np.eye(3, 2)}
for step in range(3):
    print(sess.run([model.update, model.loss], {inputs["scale"]: 0.5, **feed})[1], sess.run(model.loss, feed))
