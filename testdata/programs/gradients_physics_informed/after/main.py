"""Solves u'' = -u with a network, through second derivatives with respect to its input."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store


class Solver:
    def __init__(self, points, layers):
        self.points = points
        self.weights, self.biases = self.initialize(layers)
        self.optimizer = optimizers.Adam(0.02)

    def compute_loss(self, u, t):
        u_t = tf.gradients(u, t)[0]
        u_tt = tf.gradients(u_t, t)[0]
        return tf.reduce_mean(tf.square(u_tt + u)) + tf.square(u_t[0, 0] - 1)

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 1], tf.float32)], autograph=False)
    def u(self, t):
        return self.network(t)

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 1], tf.float32)], autograph=False)
    def loss(self, t):
        u = self.network(t)
        return self.compute_loss(u, t)

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 1], tf.float32)], autograph=False)
    def train_step(self, t):
        u = self.network(t)
        loss = self.compute_loss(u, t)
        self.optimizer.minimize(loss)

    def initialize(self, layers):
        weights, biases = [], []
        for n_in, n_out in zip(layers[:-1], layers[1:]):
            weights.append(store.new(tf.random.truncated_normal([n_in, n_out], stddev=np.sqrt(2 / (n_in + n_out)))))
            biases.append(store.new(tf.zeros([1, n_out])))
        return weights, biases

    def network(self, h):
        for w, b in zip(self.weights[:-1], self.biases[:-1]):
            h = tf.tanh(tf.matmul(h, w) + b)
        return tf.matmul(h, self.weights[-1]) + self.biases[-1]

    def train(self, steps):
        feed = {"t": self.points}
        for step in range(steps):
            self.train_step(**feed)
            print("%d %.5f" % (step, self.loss(**feed).numpy()))

    def predict(self, points):
        return self.u(points).numpy()


if __name__ == "__main__":
    solver = Solver(np.linspace(0, 2, 9)[:, None], [1, 4, 3, 1])
    solver.train(4)
    print(solver.predict([[1.0]]))
