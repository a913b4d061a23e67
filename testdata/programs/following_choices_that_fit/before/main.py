"""Picks a model and a function by a setting, where only some of the choices fit their use."""
import argparse

import tensorflow as tf

parser = argparse.ArgumentParser()
parser.add_argument("--plain", action="store_true")
args = parser.parse_args()
x = tf.placeholder(tf.float32, [None])


class Plain(object):
    def __init__(self, inputs):
        self.output = inputs + 1.0


class Gated(object):
    def __init__(self, inputs):
        self.gate = tf.sigmoid(inputs)
        self.output = inputs * self.gate


def show(sess, op):
    print(sess.run(op, feed_dict={x: [0.5]}))


def main(training):
    kind = Plain if args.plain else Gated
    model = kind(x)
    doubled = 2.0 * model.output
    with tf.Session() as sess:
        if training:
            print(sess.run([model.output, model.gate], {x: [1.0, -2.0]}))
        else:
            show(sess, doubled)


main(training=True)
