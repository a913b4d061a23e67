"""An LSTM whose final state is fed back as the next initial state."""
import numpy as np
import tensorflow as tf

BATCH, STEPS = 2, 3

x = tf.placeholder(tf.float32, [BATCH, STEPS, 1])
y = tf.placeholder(tf.float32, [BATCH, STEPS, 1])
cell = tf.nn.rnn_cell.BasicLSTMCell(5)
initial_state = cell.zero_state(BATCH, tf.float32)
outputs, final_state = tf.nn.dynamic_rnn(cell, x, initial_state=initial_state)
loss = tf.losses.mean_squared_error(y, tf.layers.dense(outputs, 1))
train_op = tf.train.AdamOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = sess.run(initial_state)
    for window in range(4):
        times = window * STEPS + np.arange(BATCH * STEPS).reshape(BATCH, STEPS, 1)
        feed = {x: np.sin(times), y: np.cos(times), initial_state: state}
        _, value, state = sess.run([train_op, loss, final_state], feed)
        print("%.5f %.5f %.5f" % (value, state.c.sum(), state.h.sum()))
