"""Averages two sets of weights, and copies the result in through a placeholder for each variable."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    y = tf.compat.v1.layers.dense(x, 2, kernel_initializer=tf.compat.v1.ones_initializer())
    weights = tf.compat.v1.trainable_variables()
    holders = [trace.input(w.dtype.base_dtype, w.shape) for w in weights]
    copies = [tf.compat.v1.assign(w, holder) for w, holder in zip(weights, holders)]

with trace.Weights():
    trace.initialize()
    weights_step = trace.function([], weights)
    y_step = trace.function([x], y)
    for turn in range(2):
        averages = [(value + np.full(value.shape, 0.25 + turn)) / 2 for value in weights_step.numpy()]
        for copy, holder, value in zip(copies, holders, averages):
            copy_step = trace.function([holder], copy)
            copy_step(value)
        print(y_step.numpy([[1.0, 3.0]]))
