import numpy as np
import tensorflow as tf
from tensorflow.contrib.rnn.python.ops import lstm_ops
from tensorflow.contrib.seq2seq.python.ops import loss as losses

x = tf.placeholder(tf.float32, [2, 3, 2])
with tf.variable_scope("net", initializer=tf.constant_initializer(0.3)):
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(2), lstm_ops.LSTMBlockCell(2)])
    print(len(cell._cells), cell._state_is_tuple)
    start = tuple(inner.zero_state(2, tf.float32) for inner in cell._cells)
    outputs, _ = tf.nn.dynamic_rnn(cell, x, initial_state=start)
loss = losses.sequence_loss(outputs * [1.0, 3.0], tf.ones([2, 3], tf.int32), tf.ones([2, 3]))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(loss, {x: np.arange(12).reshape(2, 3, 2) / 5}))
