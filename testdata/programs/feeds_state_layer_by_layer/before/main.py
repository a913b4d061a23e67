import numpy as np
import tensorflow as tf


def windows(data, size):
    data = tf.convert_to_tensor(data, tf.float32)
    count = tf.size(data) // size
    with tf.control_dependencies([tf.assert_positive(count, message="Too little data.")]):
        count = tf.identity(count)
    index = tf.train.range_input_producer(count, shuffle=False).dequeue()
    return tf.reshape(data[index * size : (index + 1) * size], [1, size, 1])


x = windows(np.linspace(0, 1, 9), 3)
batch_size = tf.placeholder(tf.int32, [])
cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.BasicLSTMCell(2) for _ in range(2)])
start = cell.zero_state(batch_size, tf.float32)
outputs, end = tf.nn.dynamic_rnn(cell, x, initial_state=start)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.start_queue_runners(sess)
    state = sess.run(start, {batch_size: 1})
    for step in range(4):
        feed = {batch_size: 1}
        for layer, (c, h) in enumerate(start):
            feed[c] = state[layer].c
            feed[h] = state[layer].h
        state = sess.run(end, feed)
        print(state[1].h)
