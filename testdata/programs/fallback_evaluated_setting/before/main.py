"""A setting that names a tensor is no literal."""
import argparse

import tensorflow as tf

parser = argparse.ArgumentParser()
parser.add_argument("--output", default="x * 2")
args = parser.parse_args()
x = tf.placeholder(tf.float32, [None])
output = tf.identity(eval(args.output))
with tf.Session() as sess:
    print(sess.run(output, {x: [1.0, -2.0]}))
