"""Parses settings and a file with `eval`, and copies keywords into an object."""
import argparse
import operator
from functools import reduce

import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store

parser = argparse.ArgumentParser()
parser.add_argument("--layer_sizes", default="[3, 2]")
parser.add_argument("--rates", default="[0.05]")
args = parser.parse_args()


class Model(object):
    gain = 1.0

    def __init__(self, **settings):
        vars(self).update(settings)
        self.optimizer = optimizers.GradientDescent(eval(args.rates)[0])
        self.train_step.get_concrete_function()  # creates the weights

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def train_step(self, x):
        hidden, width = x, 2
        for size in eval(args.layer_sizes):
            hidden = tf.tanh(tf.matmul(hidden, store.new(tf.fill([width, size], self.start))))
            width = size
        loss = reduce(operator.mul, [tf.reduce_mean(hidden), tf.reduce_max(x), self.gain])
        self.optimizer.minimize(loss)
        return loss


with open("rows.txt", "w") as out:
    out.write("a 1.0 2.0\nb -0.5 0.25\n")
model = Model(start=0.3, gain=2.0)
rows = []
with open("rows.txt") as lines:
    for line in lines.readlines():
        rows.append(list(map(eval, line.split()[1:])))
for _ in range(3):
    print(feeds.to_numpy(model.train_step(rows)))
