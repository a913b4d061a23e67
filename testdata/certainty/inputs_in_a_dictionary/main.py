import numpy as np
import tensorflow as tf

np.random.seed(0)
inputs = {"x": tf.placeholder(tf.float32, [None, 2]), "rate": tf.placeholder(tf.float32, []), "keep": tf.placeholder(tf.float32, []), "spare": tf.placeholder(tf.float32, [])}


def network(x, keep, spare):
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.GRUCell(2, kernel_initializer=tf.ones_initializer()), output_keep_prob=keep)
    return tf.nn.dynamic_rnn(cell, x[:, :, None], dtype=tf.float32)[0]


loss = tf.reduce_sum(network(inputs["x"], inputs["keep"], inputs["spare"]))
train = tf.train.GradientDescentOptimizer(inputs["rate"]).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(2):
    print("%.4f" % sess.run([loss, train], {inputs["x"]: np.ones((1, 2)), inputs["rate"]: 0.1, inputs["keep"]: 1.0})[0])
