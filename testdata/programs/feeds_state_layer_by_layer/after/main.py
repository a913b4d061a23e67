import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_cells()


def windows(data, size):
    data = tf.convert_to_tensor(data, tf.float32)
    count = tf.size(data) // size
    with tf.control_dependencies([tf.compat.v1.assert_positive(count, message="Too little data.")]):
        count = tf.identity(count)
    index = tf.compat.v1.train.range_input_producer(count, shuffle=False).dequeue()
    return tf.reshape(data[index * size : (index + 1) * size], [1, size, 1])


with trace.recording():
    x = windows(np.linspace(0, 1, 9), 3)
    batch_size = trace.input(tf.int32, [])
    cell = tf.compat.v1.nn.rnn_cell.MultiRNNCell([tf.compat.v1.nn.rnn_cell.BasicLSTMCell(2) for _ in range(2)])
    start = cell.zero_state(batch_size, tf.float32)
    outputs, end = tf.compat.v1.nn.dynamic_rnn(cell, x, initial_state=start)

with trace.Weights() as weights:
    trace.initialize()
    tf.compat.v1.train.start_queue_runners(trace.runner(weights))
    start_step = trace.function([batch_size], start)
    state = start_step.numpy(1)
    end_step = trace.function(dict, end)
    for step in range(4):
        feed = {batch_size: 1}
        for layer, (c, h) in enumerate(start):
            feed[c] = state[layer].c
            feed[h] = state[layer].h
        state = end_step.numpy(feed)
        print(state[1].h)
