"""The class uses attributes that Keras has its own meaning for, and a subclass uses them too."""
import numpy as np
import tensorflow as tf


class Base:
    def __init__(self, layers):
        self.layers = layers
        self.weights = [tf.Variable(tf.random_normal([a, b])) for a, b in zip(layers, layers[1:])]
        self.losses = []
        self.build()
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def build(self):
        self.input = tf.placeholder(tf.float32, [None, self.layers[0]])
        hidden = self.input
        for weight in self.weights:
            hidden = self.activate(tf.matmul(hidden, weight))
        self.output = hidden
        self.loss = tf.reduce_mean(tf.square(self.output - 0.3))
        self.train = tf.train.AdamOptimizer(0.05).minimize(self.loss)

    def fit(self, rows):
        self.losses.append(self.sess.run([self.train, self.loss], {self.input: rows})[1])
        return self.sess.run(self.loss, {self.input: rows})


class Smooth(Base):
    def activate(self, x):
        return tf.tanh(x) * len(self.weights)


net = Smooth([2, 5, 1])
rows = np.arange(6.0).reshape(3, 2) / 6
for _ in range(3):
    print("%.5f" % net.fit(rows))
print(len(net.losses), net.layers, len(net.weights), "%.5f" % net.losses[0])
