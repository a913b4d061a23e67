"""Control flow unwrapped a list of one, and a constant repeated its last value to fill its shape."""
import numpy as np
import tensorflow as tf


def scaled(tensor, factor):
    return [tensor * factor]


rows = np.array([[1.0, 2.0], [3.0, -1.0]], np.float32)
x = tf.placeholder(tf.float32, [None, 2])
mask = tf.constant(np.arange(3), shape=[2, 2], dtype=tf.float32)
chosen = tf.cond(tf.reduce_sum(x) > 0, lambda: scaled(x, 2.0), lambda: scaled(x, 3.0))
grown = tf.while_loop(lambda h: tf.reduce_sum(h) < 40, lambda h: scaled(h, 2.0), scaled(x, 1.5))
result = (chosen + 1) * mask + grown

with tf.Session() as sess:
    print(sess.run(result, {x: rows}))
