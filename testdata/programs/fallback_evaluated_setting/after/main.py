"""A setting that names a tensor is no literal."""
import argparse

import tensorflow.compat.v1 as tf

from tf_support import trace

parser = argparse.ArgumentParser()
parser.add_argument("--output", default="x * 2")
args = parser.parse_args()
with trace.recording():
    x = trace.input(tf.float32, [None])
    output = tf.identity(eval(args.output))
with trace.Weights():
    output_step = trace.function([x], output)
    print(output_step.numpy([1.0, -2.0]))
