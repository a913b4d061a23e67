"""A tensor that depends on no input would be computed at once, and have no name."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    pair = tf.constant([1.0, 2.0], name="pair")
    doubled = tf.add(pair, pair, name="doubled")
    print(doubled.name)
with trace.Weights():
    print(trace.evaluate(doubled))
