"""Two instances, each with a graph and a session of its own."""
import numpy as np
import tensorflow as tf


class Learner:
    def __init__(self, width, rate):
        self.graph = tf.Graph()
        with self.graph.as_default():
            self.x = tf.placeholder(tf.float32, [None, 2])
            self.y = tf.placeholder(tf.float32, [None, 1])
            self.guess = tf.layers.dense(tf.layers.dense(self.x, width, tf.tanh, name="hidden"), 1, name="out")
            self.loss = tf.losses.huber_loss(self.y, self.guess)
            self.step = tf.train.AdamOptimizer(rate).minimize(self.loss)
            init = tf.global_variables_initializer()
        self.sess = tf.Session(graph=self.graph)
        self.sess.run(init)

    def learn(self, x, y):
        return self.sess.run([self.step, self.loss], {self.x: x, self.y: y})[1]

    def answer(self, x):
        return self.sess.run(self.guess, {self.x: x})


points = np.random.RandomState(16).randn(9, 2)
teacher, student = Learner(5, 0.05), Learner(3, 0.1)
for _ in range(3):
    taught = teacher.learn(points, points[:, :1] * points[:, 1:])
    print("%.5f %.5f" % (taught, student.learn(points, teacher.answer(points))))
