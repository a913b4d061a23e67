"""Control flow unwrapped a list of one, and a constant repeated its last value to fill its shape."""
import numpy as np
import tensorflow as tf

from tf_support import calls, ops


def scaled(tensor, factor):
    return [tensor * factor]


rows = np.array([[1.0, 2.0], [3.0, -1.0]], np.float32)
x_spec = tf.TensorSpec([None, 2], tf.float32)
mask = ops.constant(np.arange(3), shape=[2, 2], dtype=tf.float32)


@calls.step(x_spec)
def result(x):
    chosen = tf.cond(tf.reduce_sum(x) > 0, lambda: scaled(x, 2.0), lambda: scaled(x, 3.0))[0]
    grown = tf.while_loop(lambda h: tf.reduce_sum(h) < 40, lambda h: scaled(h, 2.0), scaled(x, 1.5))[0]
    return (chosen + 1) * mask + grown


print(result(rows).numpy())
