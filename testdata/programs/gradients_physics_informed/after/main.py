"""Solves u'' = -u with a network, through second derivatives with respect to its input."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, old_numpy


class Solver(keras.Model):
    def __init__(self, points, layers):
        super().__init__()
        self.points = points
        self.weights_, self.biases = self.initialize(layers)
        self.optimizer = keras.optimizers.Adam(0.02, epsilon=1e-8)

    def call(self, t):
        return self.network(t)

    def compute_loss(self, t):
        u = self(t)
        u_t = tf.gradients(u, t)[0]
        u_tt = tf.gradients(u_t, t)[0]
        return tf.reduce_mean(tf.square(u_tt + u)) + tf.square(u_t[0, 0] - 1)

    @calls.step(tf.TensorSpec([None, 1], tf.float32))
    def u(self, t):
        return self(t)

    @calls.step(tf.TensorSpec([None, 1], tf.float32))
    def evaluate_loss(self, t):
        return self.compute_loss(t)

    @calls.step(tf.TensorSpec([None, 1], tf.float32))
    def train_step(self, t):
        with tf.GradientTape() as tape:
            loss = self.compute_loss(t)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)

    def initialize(self, layers):
        weights, biases = [], []
        for n_in, n_out in zip(layers[:-1], layers[1:]):
            weights.append(keras.Variable(tf.random.truncated_normal([n_in, n_out], stddev=np.sqrt(2 / (n_in + n_out)))))
            biases.append(keras.Variable(tf.zeros([1, n_out])))
        return weights, biases

    def network(self, h):
        for w, b in zip(self.weights_[:-1], self.biases[:-1]):
            h = tf.tanh(tf.matmul(h, w) + b)
        return tf.matmul(h, self.weights_[-1]) + self.biases[-1]

    def train(self, steps):
        feed = {"t": self.points}
        for step in range(steps):
            self.train_step(**feed)
            print("%d %.5f" % (step, old_numpy.number(self.evaluate_loss(**feed).numpy())))

    def predict(self, points):
        return self.u(points).numpy()


if __name__ == "__main__":
    solver = Solver(np.linspace(0, 2, 9)[:, None], [1, 4, 3, 1])
    solver.train(4)
    print(solver.predict([[1.0]]))
