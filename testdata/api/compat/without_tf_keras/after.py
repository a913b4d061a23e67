import numpy as np
import tensorflow.compat.v1 as tf

from tf_support import stand_ins

tf.disable_v2_behavior()
stand_ins.for_layers()
stand_ins.for_cells()


class Halving(tf.nn.rnn_cell.RNNCell):
    state_size = output_size = 2

    def __call__(self, inputs, state):
        state = tf.layers.dense(inputs, 2, name="mix") + state / 2
        return state, state


training = tf.placeholder_with_default(True, [])
series = tf.constant(np.sin(np.arange(12.0)).reshape(2, 3, 2), tf.float32)
with tf.variable_scope("net", initializer=tf.initializers.constant(0.3)):
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2), tf.nn.rnn_cell.LSTMCell(2), Halving()])
    outputs, state = tf.nn.dynamic_rnn(cell, series, [3, 2], dtype=tf.float32)
    scores = tf.layers.dense(outputs, 3, bias_initializer="ones")
    scores = tf.layers.batch_normalization(scores, epsilon=0.5, training=training)
loss = tf.reduce_mean(tf.sin(scores * [1.0, 2.0, 3.0]))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    step = tf.train.RMSPropOptimizer(0.1).minimize(loss)
with tf.train.MonitoredSession() as session:
    for _ in range(3):
        session.run(step)
    results = {"scores": session.run(scores, {training: False}), "state": session.run(state[1].c)}
print([variable.name for variable in tf.trainable_variables()])
print(tf.initializers.random_normal(stddev=0.05).stddev, tf.initializers.random_uniform(0, maxval=0.05).maxval)
