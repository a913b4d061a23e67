import numpy as np
import tensorflow as tf


class Predictor:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 3, 1])
        self.cost = tf.reduce_mean(tf.square(self.model() - 1))
        self.train = tf.train.AdamOptimizer(0.1).minimize(self.cost)

    def model(self):
        cell = tf.nn.rnn_cell.GRUCell(2, reuse=tf.get_variable_scope().reuse)
        _, state = tf.nn.dynamic_rnn(cell, self.x, dtype=tf.float32)
        return state - 0.5


predictor, data = Predictor(), np.ones((2, 3, 1))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([predictor.train, predictor.cost], {predictor.x: data})[1])
    tf.get_variable_scope().reuse_variables()
    print(sess.run(predictor.model(), {predictor.x: data}).sum())
