"""Both branches make weights, and a counter that a run fetches is made after them."""
import sys

import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
if len(sys.argv) < 2:
    hidden = tf.layers.dense(x, 3, name="narrow_%d" % len(sys.argv))
else:
    hidden = tf.layers.dense(x, 5)
head = tf.Variable(np.ones([1]), dtype=tf.float32)
loss = tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1) * head - 1))
step = tf.Variable(0, trainable=False)
train = tf.train.AdamOptimizer(0.1).minimize(loss, step, tf.trainable_variables("dense"))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: [[1, 2]]})
        print("%.5f %d" % tuple(sess.run([loss, step], {x: [[1, 2]]})))
