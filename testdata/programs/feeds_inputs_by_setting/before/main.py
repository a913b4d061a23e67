import sys

import numpy as np
import tensorflow as tf


class Model:
    def __init__(self, kind):
        self.kind = kind
        self.make_inputs()
        self.make_scores()
        self.loss = tf.reduce_mean(tf.square(self.scores - self.labels))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)

    def make_inputs(self):
        if self.kind == "dense":
            self.features = tf.placeholder(tf.float32, [2, 2])
        if self.kind == "ids":
            self.ids = tf.placeholder(tf.int32, [2])
        self.labels = tf.placeholder(tf.float32, [2, 1])

    def make_scores(self):
        if self.kind == "dense":
            self.scores = tf.layers.dense(self.features, 1)
        if self.kind == "ids":
            self.scores = tf.gather(tf.get_variable("table", [3, 1]), self.ids)
        self.scores = tf.cond(tf.reduce_sum(self.scores) > 9, lambda: -self.scores, lambda: self.scores) * 2 - 1


model = Model(sys.argv[1])
feed = {model.labels: np.ones((2, 1))}
if sys.argv[1] == "dense":
    feed[model.features] = np.eye(2)
else:
    feed[model.ids] = [2, 0]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([model.train, model.loss], feed)[1])
