"""Starts a variable from something computed of a value that its initializer is fed."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    table = tf.Variable(x * 2, trainable=False)

with trace.Weights():
    trace.function([x], tf.compat.v1.global_variables_initializer())([1.0, 2.5])
    print(trace.evaluate(table))
