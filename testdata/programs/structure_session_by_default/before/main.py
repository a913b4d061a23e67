import numpy as np
import tensorflow as tf


class Ranker:
    def __init__(self, loss="hinge", session=tf.Session()):
        self.x = tf.placeholder(tf.float32, [None, 2])
        score = tf.layers.dense(self.x, 1)
        if loss == "hinge":
            self.loss = tf.reduce_mean(tf.maximum(0.0, 1 - score))
        else:
            self.loss = tf.reduce_mean(tf.nn.softplus(-score))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.session = session
        self.session.run(tf.global_variables_initializer())

    def fit(self, data):
        return self.session.run([self.train, self.loss], {self.x: data})[1]

    def stale(self, data):
        return self.session.run(self.accuracy, {self.x: data})


ranker = Ranker("log")
for _ in range(3):
    print(ranker.fit(np.eye(2)))
