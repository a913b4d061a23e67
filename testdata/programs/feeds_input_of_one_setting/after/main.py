"""A placeholder exists, and is fed, only for one setting."""
import sys

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

weighted = sys.argv[1] == "weighted"
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    errors = tf.square(tf.compat.v1.layers.dense(x, 1) - 1)
    if weighted:
        weights = trace.input(tf.float32, [None, 1])
        errors = errors * weights
    loss = tf.reduce_mean(errors)
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
data = np.random.RandomState(37).randn(4, 2)
with trace.Weights():
    trace.initialize()
    train_step = trace.function(dict, [train, loss])
    for _ in range(3):
        feed = {x: data}
        if weighted:
            feed[weights] = np.abs(data[:, :1])
        print("%.5f" % train_step.numpy(feed)[1])
