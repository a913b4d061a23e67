import numpy as np
import tensorflow as tf
from tf_support.contrib import rnn as lstm_ops
from tf_support.contrib import seq2seq as losses

from tf_support import stand_ins, trace

stand_ins.for_cells()

with trace.recording():
    x = trace.input(tf.float32, [2, 3, 2])
    with tf.compat.v1.variable_scope("net", initializer=tf.compat.v1.constant_initializer(0.3)):
        cell = tf.compat.v1.nn.rnn_cell.MultiRNNCell([tf.compat.v1.nn.rnn_cell.LSTMCell(2), lstm_ops.LSTMBlockCell(2)])
        print(len(cell._cells), cell._state_is_tuple)
        start = tuple(inner.zero_state(2, tf.float32) for inner in cell._cells)
        outputs, _ = tf.compat.v1.nn.dynamic_rnn(cell, x, initial_state=start)
    loss = losses.sequence_loss(outputs * [1.0, 3.0], tf.ones([2, 3], tf.int32), tf.ones([2, 3]))
with trace.Weights():
    trace.initialize()
    loss_step = trace.function([x], loss)
    print(loss_step.numpy(np.arange(12).reshape(2, 3, 2) / 5))
