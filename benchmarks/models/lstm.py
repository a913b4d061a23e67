import numpy as np
import tensorflow as tf

sequences = np.random.rand(32, 28, 28).astype(np.float32)

x = tf.placeholder(tf.float32, [None, 28, 28])
y = tf.placeholder(tf.int64, [None])
outputs, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.BasicLSTMCell(64), x, dtype=tf.float32)
loss = tf.losses.sparse_softmax_cross_entropy(y, tf.layers.dense(outputs[:, -1], 10))
train = tf.train.AdamOptimizer(1e-4).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        _, value = sess.run([train, loss], {x: sequences, y: np.random.randint(10, size=32)})
        print(value)
