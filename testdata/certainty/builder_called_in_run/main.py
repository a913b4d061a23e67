import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self):
        self.input = tf.placeholder(tf.float32, [None, 2])
        self.labels = tf.placeholder(tf.float32, [None, 1])
        self.w = tf.get_variable("w", [2, 1], initializer=tf.constant_initializer(0.5))

    def get_cost(self):
        logits = tf.matmul(self.input, self.w)
        return tf.reduce_mean(tf.square(logits - self.labels)), logits


def training():
    model = Model()
    cost, logits = model.get_cost()
    train = tf.train.GradientDescentOptimizer(0.1).minimize(cost)
    x, y = np.eye(2), np.ones((2, 1))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        sess.run(train, feed_dict={model.input: x, model.labels: y})
        for i in range(2):
            c, l = sess.run(model.get_cost(), feed_dict={model.input: x, model.labels: y})
            print(c)


training()
