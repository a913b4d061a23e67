"""A loop takes several batches, and each run needs one of them."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    rows = tf.compat.v1.data.Dataset.range(9).make_one_shot_iterator()
    halves = [tf.compat.v1.to_float(rows.get_next()) / 2 for _ in range(2)]

with trace.Weights():
    print(trace.evaluate(halves[0]), trace.evaluate(halves[1]), trace.evaluate(halves[0]))
