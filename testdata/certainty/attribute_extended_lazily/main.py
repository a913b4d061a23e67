import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.w = tf.Variable([[0.5], [0.2]])
        hidden = tf.matmul(self.x, self.w)
        self.out = tf.tanh(hidden)
        self.cost = tf.reduce_mean(tf.square(self.out))
        self.update = tf.train.GradientDescentOptimizer(0.1).minimize(self.cost)
        self.memory = []

    def report(self, value):
        self.memory.extend(value * k for k in range(3))
        print(len(self.memory))


model = Model()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(model.update, {model.x: np.ones((1, 2))})
model.report(round(float(sess.run(model.cost, {model.x: np.ones((1, 2))})), 4))
print("%.4f" % sess.run(model.out, {model.x: np.ones((1, 2))}).sum())
