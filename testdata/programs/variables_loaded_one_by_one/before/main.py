"""Averages two sets of weights, and copies the result in through a placeholder for each variable."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
y = tf.layers.dense(x, 2, kernel_initializer=tf.ones_initializer())
weights = tf.trainable_variables()
holders = [tf.placeholder(w.dtype.base_dtype, w.shape) for w in weights]
copies = [tf.assign(w, holder) for w, holder in zip(weights, holders)]

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for turn in range(2):
        averages = [(value + np.full(value.shape, 0.25 + turn)) / 2 for value in sess.run(weights)]
        for copy, holder, value in zip(copies, holders, averages):
            sess.run(copy, {holder: value})
        print(sess.run(y, {x: [[1.0, 3.0]]}))
