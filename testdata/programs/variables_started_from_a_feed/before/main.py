"""Keeps a table out of the graph's definition: its initializer is fed the value."""
import numpy as np
import tensorflow as tf

given = tf.placeholder(tf.float32, [3, 2])
table = tf.Variable(given, trainable=False, name="table")
ids = tf.placeholder(tf.int32, [None])
rows = tf.gather(table, ids)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer(),  # the table comes in here
             feed_dict={given: np.arange(6).reshape(3, 2) / 4})
    print(sess.run(rows, {ids: [2, 0]}))
