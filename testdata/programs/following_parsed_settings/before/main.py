"""Parses settings and a file with `eval`, and copies keywords into an object."""
import argparse
import operator
from functools import reduce

import tensorflow as tf

parser = argparse.ArgumentParser()
parser.add_argument("--layer_sizes", default="[3, 2]")
parser.add_argument("--rates", default="[0.05]")
args = parser.parse_args()


class Model(object):
    gain = 1.0

    def __init__(self, **settings):
        vars(self).update(settings)
        self.x = tf.placeholder(tf.float32, [None, 2])
        hidden, width = self.x, 2
        for size in eval(args.layer_sizes):
            hidden = tf.tanh(tf.matmul(hidden, tf.Variable(tf.fill([width, size], self.start))))
            width = size
        self.loss = reduce(operator.mul, [tf.reduce_mean(hidden), tf.reduce_max(self.x), self.gain])
        self.train = tf.train.GradientDescentOptimizer(eval(args.rates)[0]).minimize(self.loss)


with open("rows.txt", "w") as out:
    out.write("a 1.0 2.0\nb -0.5 0.25\n")
model = Model(start=0.3, gain=2.0)
rows = []
with open("rows.txt") as lines:
    for line in lines.readlines():
        rows.append(list(map(eval, line.split()[1:])))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([model.loss, model.train], {model.x: rows})[0])
