"""The cell holds a placeholder, and its state is fed from the second step on."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 3, 2])
keep = tf.placeholder(tf.float32)
cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicLSTMCell(3), output_keep_prob=keep)
start = cell.zero_state(tf.shape(x)[0], tf.float32)
outputs, end = tf.nn.dynamic_rnn(cell, x, initial_state=start)
loss = tf.reduce_mean(tf.square(outputs - 0.5))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
random = np.random.RandomState(36)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = None
    for _ in range(4):
        feed = {x: random.randn(2, 3, 2), keep: 1.0}
        if state is not None:
            feed[start] = state
        _, value, state = sess.run([train, loss, end], feed)
        print("%.5f %.5f" % (value, state.h[0, 0]))
