"""Initializing a variable again copies the present value of another."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    copy = tf.Variable(trace.initialized_value(gain))
    double = gain.assign(gain * 2)

with trace.Weights():
    trace.initialize()
    trace.evaluate(double)
    trace.evaluate(copy.initializer)
    print(trace.evaluate(copy))
