"""A base class builds the graph from methods that its subclasses supply, on a dictionary of placeholders."""
import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, checkpoints, feeds, layers, optimizers
from tf_support.weight_store import store


class Base(object):
    def __init__(self, inputs):
        self.inputs = inputs
        self.sizes = []
        self.loss = 0

    def build(self):
        self._choose_sizes()
        out = self.inputs["x"]
        for size in self.sizes:
            out = layers.dense(out, size, tf.tanh)
        self.out = out
        self._add_loss()
        self.update = store.add_optimizer(optimizers.Adam(0.1)).minimize(self.loss)

    def save(self, sess):
        checkpoints.Saver().save("./model")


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


inputs = {"x": tf.TensorSpec([None, 2], tf.float32), "y": tf.TensorSpec([None, 1], tf.float32)}


@calls.step(inputs['x'], inputs['y'])
def train_step(x, y):
    model = {"narrow": Narrow, "wide": Wide}[sys.argv[1]]({'x': x, 'y': y})
    model.build()
    return model.loss


train_step.get_concrete_function()  # creates the weights

data = np.random.RandomState(34).randn(5, 2)
for _ in range(3):
    print("%.5f" % feeds.to_numpy(train_step(data, data[:, :1])))
