import sys

import tensorflow as tf


class Model:
    def __init__(self, bounded):
        self.x = tf.placeholder(tf.float32, [])
        self.weight = tf.Variable(0.5)
        self.limits = []
        self.loss = tf.square(self.weight * self.x - 3)
        if bounded:
            self.limits.append(tf.assign(self.weight, tf.clip_by_value(self.weight, 0.0, 1.1)))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def fit(self):
        for step in range(4):
            print(self.sess.run([self.train, self.loss], {self.x: 1.3})[1])
            if len(self.limits) > 0:
                self.sess.run(self.limits)


Model(sys.argv[1] == "bounded").fit()
