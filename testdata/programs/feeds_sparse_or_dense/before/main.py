import sys

import numpy as np
import tensorflow as tf

sparse = sys.argv[1] == "sparse"
if sparse:
    links = tf.sparse_placeholder(tf.float32)
else:
    links = tf.placeholder(tf.float32, [2, 2])
weights = tf.Variable([[1.0], [2.0]])
spread = tf.sparse_tensor_dense_matmul(links, weights) if sparse else tf.matmul(links, weights)
loss = tf.reduce_sum(tf.square(spread))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

given = ([[0, 1], [1, 0]], [0.5, 1.5], [2, 2]) if sparse else np.array([[0.1, 0.2], [0.3, 0.4]])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        print(sess.run([train, loss], {links: given})[1])
