import numpy as np
import tensorflow as tf

start = tf.constant_initializer(0.2)
cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(size, initializer=start) for size in (3, 2)])
x = tf.placeholder(tf.float32, [2, 4, 1])
initial_state = cell.zero_state(2, tf.float32)
outputs, final_state = tf.nn.dynamic_rnn(cell, x, initial_state=initial_state)
total = tf.reduce_sum(outputs)
rng = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = sess.run(initial_state)
    for _ in range(3):
        feed = {x: rng.randn(2, 4, 1)}
        for i, (c, h) in enumerate(initial_state):
            feed[c] = state[i].c
            feed[h] = state[i].h
        value, state = sess.run([total, final_state], feed)
        print("%.4f" % value)
    print("%.4f" % sess.run(total, {x: np.ones((2, 4, 1)), initial_state[0].h: state[0].h}))
    print("%.4f" % sess.run(total, {x: np.ones((2, 4, 1))}))
