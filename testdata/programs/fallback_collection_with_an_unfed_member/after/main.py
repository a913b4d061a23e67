"""Picks by its place a member of a collection that follows one whose input is not fed."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    tf.compat.v1.add_to_collection("shown", loss)
    tf.compat.v1.add_to_collection("shown", gain * 3)

with trace.Weights():
    trace.initialize()
    print(trace.evaluate(tf.compat.v1.get_collection("shown")[1]))
