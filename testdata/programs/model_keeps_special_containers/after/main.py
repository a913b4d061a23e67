"""Keras would put plain copies in place of these attributes."""
import collections

import tensorflow as tf
import numpy as np

from tf_support import calls, optimizers
from tf_support.weight_store import store

np.set_printoptions(legacy="1.25")


class Model:
    def __init__(self, log):
        self.log = log
        self.counts = collections.defaultdict(int)
        self.w = store.new(1.0)
        self.optimizer = optimizers.GradientDescent(0.1)

    @calls.step(tf.TensorSpec([], tf.float32))
    def train_step(self, x):
        loss = tf.square(self.w * x - 3)
        self.optimizer.minimize(loss)
        return loss

    def step(self):
        self.counts["steps"] += 1
        self.log.append("%.4f" % self.train_step(x=1.0).numpy())


log = []
model = Model(log)
for _ in range(3):
    model.step()
print(log, model.counts["steps"])
