"""Keras would put plain copies in place of these attributes."""
import collections

import tensorflow as tf


class Model:
    def __init__(self, log):
        self.log = log
        self.counts = collections.defaultdict(int)
        self.w = tf.Variable(1.0)
        self.x = tf.placeholder(tf.float32, [])
        self.loss = tf.square(self.w * self.x - 3)
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)

    def step(self, sess):
        self.counts["steps"] += 1
        self.log.append("%.4f" % sess.run([self.train, self.loss], {self.x: 1.0})[1])


log = []
model = Model(log)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        model.step(sess)
print(log, model.counts["steps"])
