"""A setting that names a tensor is no literal."""
import argparse

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

parser = argparse.ArgumentParser()
parser.add_argument("--output", default="x * 2")
args = parser.parse_args()
x = tf.placeholder(tf.float32, [None])
# tfmigrate: not native: This can reach graph values by their names.
output = tf.identity(eval(args.output))
with tf.Session() as sess:
    print(sess.run(output, {x: [1.0, -2.0]}))
