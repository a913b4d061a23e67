"""An initializer does not know the variables that are made after it."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    early = tf.compat.v1.global_variables_initializer()
    count = tf.Variable(0.0)
    advance = [gain.assign(gain * 2), count.assign_add(1.5)]

with trace.Weights():
    trace.initialize()
    trace.evaluate(advance)
    trace.evaluate(early)
    print(trace.evaluate(gain), trace.evaluate(count))
