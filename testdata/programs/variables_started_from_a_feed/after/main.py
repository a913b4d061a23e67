"""Keeps a table out of the graph's definition: its initializer is fed the value."""
import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    given = trace.input(tf.float32, [3, 2])
    table = tf.Variable(given, trainable=False, name="table")
    ids = trace.input(tf.int32, [None])
    rows = tf.gather(table, ids)

with trace.Weights():
    # the table comes in here
    trace.function([given], tf.compat.v1.global_variables_initializer())(np.arange(6).reshape(3, 2) / 4)
    rows_step = trace.function([ids], rows)
    print(rows_step.numpy([2, 0]))
