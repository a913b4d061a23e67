"""A trainer hands a dictionary of placeholders to a model, which keeps one of them under a name of its own."""
import numpy as np
import tensorflow as tf


class Network:
    def __init__(self, placeholders):
        self.inputs = placeholders["features"]
        gain = tf.Variable(0.5)
        self.loss = tf.reduce_mean(tf.square(gain * self.inputs - 2))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)


class Trainer:
    def __init__(self):
        self.model, self.batch_size = None, 4

    def build(self):
        self.placeholders = {"features": tf.placeholder(tf.float32, [self.batch_size])}
        self.model = Network(self.placeholders)
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def step(self, batch):
        return self.sess.run([self.model.train, self.model.loss], {self.placeholders["features"]: batch})[1]


def height(a, b):
    return np.sum(np.ones([1, 2]) * (a + b), axis=-1, keepdims=True)


grid = np.asarray([[[i / 2, j / 4, height(i, j)] for i in range(2)] for j in range(2)])
trainer = Trainer()
trainer.build()
for column in (0, 1):
    print(trainer.step(grid.flatten()[column::3]))
