import sys

import numpy as np
import tensorflow as tf

WEIGHTED = len(sys.argv) > 1

x = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable("w", initializer=[[0.5], [-1.0]])
errors = tf.square(tf.matmul(x, w) - 1.0)
if WEIGHTED:
    weight = tf.placeholder(tf.float32, [])
    loss = tf.reduce_mean(weight * errors)
else:
    loss = tf.reduce_sum(errors)
total = loss + 0.1 * tf.nn.l2_loss(w)
train = tf.train.GradientDescentOptimizer(0.01).minimize(total)

rows = np.arange(6).reshape(3, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        if WEIGHTED:
            sess.run([train, loss], {x: rows, weight: 0.5})
        else:
            sess.run(train, {x: rows})
        print(sess.run(w).ravel())
