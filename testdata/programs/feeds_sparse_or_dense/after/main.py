import sys

import numpy as np
import tensorflow as tf

from tf_support import trace

sparse = sys.argv[1] == "sparse"
with trace.recording():
    if sparse:
        links = trace.sparse_input(tf.float32)
    else:
        links = trace.input(tf.float32, [2, 2])
    weights = tf.Variable([[1.0], [2.0]])
    spread = tf.sparse.sparse_dense_matmul(links, weights) if sparse else tf.matmul(links, weights)
    loss = tf.reduce_sum(tf.square(spread))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)

given = ([[0, 1], [1, 0]], [0.5, 1.5], [2, 2]) if sparse else np.array([[0.1, 0.2], [0.3, 0.4]])
with trace.Weights():
    trace.initialize()
    train_step = trace.function([links], [train, loss])
    for step in range(3):
        print(train_step.numpy(given)[1])
