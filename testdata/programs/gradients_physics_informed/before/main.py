"""Solves u'' = -u with a network, through second derivatives with respect to its input."""
import numpy as np
import tensorflow as tf


class Solver:
    def __init__(self, points, layers):
        self.points = points
        self.weights, self.biases = self.initialize(layers)
        self.sess = tf.Session(config=tf.ConfigProto(allow_soft_placement=True))
        self.t = tf.placeholder(tf.float32, shape=[None, 1])
        self.u = self.network(self.t)
        u_t = tf.gradients(self.u, self.t)[0]
        u_tt = tf.gradients(u_t, self.t)[0]
        self.loss = tf.reduce_mean(tf.square(u_tt + self.u)) + tf.square(u_t[0, 0] - 1)
        self.optimizer = tf.train.AdamOptimizer(0.02)
        self.train_op = self.optimizer.minimize(self.loss)
        self.sess.run(tf.global_variables_initializer())

    def initialize(self, layers):
        weights, biases = [], []
        for n_in, n_out in zip(layers[:-1], layers[1:]):
            weights.append(tf.Variable(tf.truncated_normal([n_in, n_out], stddev=np.sqrt(2 / (n_in + n_out)))))
            biases.append(tf.Variable(tf.zeros([1, n_out])))
        return weights, biases

    def network(self, h):
        for w, b in zip(self.weights[:-1], self.biases[:-1]):
            h = tf.tanh(tf.matmul(h, w) + b)
        return tf.matmul(h, self.weights[-1]) + self.biases[-1]

    def train(self, steps):
        feed = {self.t: self.points}
        for step in range(steps):
            self.sess.run(self.train_op, feed)
            print("%d %.5f" % (step, self.sess.run(self.loss, feed)))

    def predict(self, points):
        return self.sess.run(self.u, {self.t: points})


if __name__ == "__main__":
    solver = Solver(np.linspace(0, 2, 9)[:, None], [1, 4, 3, 1])
    solver.train(4)
    print(solver.predict([[1.0]]))
