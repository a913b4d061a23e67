import sys

import numpy as np
import tensorflow as tf

from tf_support import trace

WEIGHTED = len(sys.argv) > 1

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.compat.v1.get_variable("w", initializer=[[0.5], [-1.0]])
    errors = tf.square(tf.matmul(x, w) - 1.0)
    if WEIGHTED:
        weight = trace.input(tf.float32, [])
        loss = tf.reduce_mean(weight * errors)
    else:
        loss = tf.reduce_sum(errors)
    total = loss + 0.1 * tf.nn.l2_loss(w)
    train = tf.compat.v1.train.GradientDescentOptimizer(0.01).minimize(total)

rows = np.arange(6).reshape(3, 2)
with trace.Weights():
    trace.initialize()
    train_fn = trace.function([x], train)
    for _ in range(3):
        if WEIGHTED:
            train_step = trace.function([x, weight], [train, loss])
            train_step(rows, 0.5)
        else:
            train_fn(rows)
        print(trace.evaluate(w).ravel())
