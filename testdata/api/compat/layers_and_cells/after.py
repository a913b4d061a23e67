import numpy as np
import tensorflow.compat.v1 as tf
import os

from tf_support import contrib, stand_ins

tf.disable_v2_behavior()
stand_ins.for_layers()
stand_ins.for_cells()

series = tf.constant(np.sin(np.arange(12.0)).reshape(2, 3, 2), tf.float32)
with tf.variable_scope("net", initializer=tf.constant_initializer(0.3)):
    outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2), tf.nn.rnn_cell.LSTMCell(2)]), series, dtype=tf.float32)
    scores = tf.layers.dense(outputs, 3) * [1.0, 2.0, 3.0]
loss = contrib.seq2seq.sequence_loss(scores, tf.ones([2, 3], tf.int32), tf.ones([2, 3]))
step = tf.train.RMSPropOptimizer(0.1).minimize(loss)
with tf.train.MonitoredSession() as session:
    results = {"losses": [session.run([loss, step])[0] for _ in range(3)]}
print([variable.name for variable in tf.trainable_variables()], os.sep)
