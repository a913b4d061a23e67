"""The cell holds a placeholder, and its state is fed from the second step on."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_cells()

with trace.recording():
    x = trace.input(tf.float32, [None, 3, 2])
    keep = trace.input(tf.float32)
    cell = tf.compat.v1.nn.rnn_cell.DropoutWrapper(tf.compat.v1.nn.rnn_cell.BasicLSTMCell(3), output_keep_prob=keep)
    start = cell.zero_state(tf.shape(x)[0], tf.float32)
    outputs, end = tf.compat.v1.nn.dynamic_rnn(cell, x, initial_state=start)
    loss = tf.reduce_mean(tf.square(outputs - 0.5))
    train = tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss)
random = np.random.RandomState(36)
with trace.Weights():
    trace.initialize()
    state = None
    train_step = trace.function(dict, [train, loss, end])
    for _ in range(4):
        feed = {x: random.randn(2, 3, 2), keep: 1.0}
        if state is not None:
            feed[start] = state
        _, value, state = train_step.numpy(feed)
        print("%.5f %.5f" % (value, state.h[0, 0]))
