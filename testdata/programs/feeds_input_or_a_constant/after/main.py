import sys

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

weighted, classify = "weighted" in sys.argv, "classify" in sys.argv
with trace.recording():
    x = trace.input(tf.float32, [None, 3])
    share = trace.input(tf.float32, [])
    targets = trace.input(tf.int64, [None]) if classify else trace.input(tf.float32, [None, 2])

    logits = tf.compat.v1.layers.dense(x, 2)
    if classify:
        errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=targets, logits=logits)
    else:
        errors = tf.square(logits - targets)
    if weighted:
        scale = share
    else:
        scale = 0.5
    loss = scale * tf.reduce_mean(errors)
    train = tf.compat.v1.train.GradientDescentOptimizer(0.3).minimize(loss)

rng = np.random.RandomState(0)
xs, ys = rng.rand(5, 3), rng.randint(2, size=5) if classify else rng.rand(5, 2)
with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, targets, share], [train, loss])
    for step in range(3):
        _, value = train_step.numpy(xs, ys, 0.2 + step)
        print(value)
