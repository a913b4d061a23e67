import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def linear(x):
    return tf.matmul(x, tf.get_variable("w", initializer=[[0.5], [-1.0]]))


class Fit(object):
    def __init__(self, weighted):
        self.weighted = weighted
        self.x = tf.placeholder(tf.float32, [None, 2])
        errors = tf.square(linear(self.x) - 1.0)
        if weighted:
            self.weight = tf.placeholder(tf.float32, [])
            self.loss = tf.reduce_mean(self.weight * errors)
        else:
            self.loss = tf.reduce_sum(errors)
        # tfmigrate: not native: `loss` is built in another way for an object that does not run this.
        self.train = tf.train.GradientDescentOptimizer(0.01).minimize(self.loss)

    def learn(self, sess, rows):
        if self.weighted:
            return sess.run([self.train, self.loss], {self.x: rows, self.weight: 0.5})[1]
        return sess.run([self.train, self.loss], {self.x: rows})[1]


with tf.variable_scope("plain"):
    plain = Fit(False)
with tf.variable_scope("weighted"):
    weighted = Fit(True)
print(len(tf.trainable_variables()))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(plain.learn(sess, np.arange(6).reshape(3, 2)), weighted.learn(sess, np.ones((1, 2))))
