"""A base class builds the graph from methods that its subclasses supply, on a dictionary of placeholders."""
import os
import sys

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


class Base(object):
    def __init__(self, inputs):
        self.inputs = inputs
        self.sizes = []
        self.loss = 0

    def build(self):
        self._choose_sizes()
        out = self.inputs["x"]
        for size in self.sizes:
            out = tf.layers.dense(out, size, tf.tanh)
        self.out = out
        self._add_loss()
        self.update = tf.train.AdamOptimizer(0.1).minimize(self.loss)

    def save(self, sess):
        tf.train.Saver().save(sess, "./model")


class Narrow(Base):
    def _choose_sizes(self):
        self.sizes.append(1)

    def _add_loss(self):
        self.loss += tf.reduce_mean(tf.square(self.out - self.inputs["y"]))


class Wide(Base):
    def _choose_sizes(self):
        self.sizes.extend([4, 1])

    def _add_loss(self):
        self.loss += tf.reduce_mean(tf.abs(self.out - self.inputs["y"]))


inputs = {"x": tf.placeholder(tf.float32, [None, 2]), "y": tf.placeholder(tf.float32, [None, 1])}
model = {"narrow": Narrow, "wide": Wide}[sys.argv[1]](inputs)
model.build()
data = np.random.RandomState(34).randn(5, 2)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(3):
    # tfmigrate: not native: This run joins two objects that the same code built.
    print("%.5f" % sess.run([model.update, model.loss], {inputs["x"]: data, inputs["y"]: data[:, :1]})[1])
