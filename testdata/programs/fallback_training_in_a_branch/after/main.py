"""Trains under a switch, on a loss that was computed outside the branch."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    go = trace.input(tf.bool, [])
    train = tf.compat.v1.cond(go, lambda: tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss), tf.no_op)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, go], train)
    train_step([1.0, 2.0], True)
    print(trace.evaluate(gain))
