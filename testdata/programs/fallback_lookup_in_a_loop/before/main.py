"""Momentum moved only the rows that the loop looked up."""
import numpy as np
import tensorflow as tf

table = tf.Variable(np.arange(8).reshape(4, 2), dtype=tf.float32)
ids = tf.placeholder(tf.int32, [None])
sums = tf.scan(lambda total, index: total + tf.nn.embedding_lookup(table, index), ids, tf.zeros(2))
train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(sums**2))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for row in range(3):
        sess.run(train, {ids: [row]})
    print(sess.run(table))
