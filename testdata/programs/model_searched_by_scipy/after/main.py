"""Adam and then L-BFGS, on a model class."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, old_numpy, optimizers, scipy_optimizer


class Fit(keras.Model):
    def __init__(self, sizes):
        super().__init__()
        self.weights_ = [keras.Variable(tf.random.normal([a, b], dtype=tf.float64)) for a, b in zip(sizes, sizes[1:])]
        self.unused = keras.Variable(1.0, dtype=tf.float64)
        self.search = scipy_optimizer.Minimizer(method="L-BFGS-B",
                                                             options={"maxiter": 2})
        self.optimizer = optimizers.Adam(0.01)

    def call(self, x):
        return self.error(x)

    @calls.step(tf.TensorSpec([None, 1], tf.float64))
    def evaluate_loss(self, x):
        return self.call(x)

    @calls.step(tf.TensorSpec([None, 1], tf.float64))
    def search_objective_and_loss(self, x):
        loss = self.call(x)
        search_objective = [loss, tf.gradients(loss, self.trainable_variables)]
        return search_objective, loss

    @calls.step(tf.TensorSpec([None, 1], tf.float64))
    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = self.call(x)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)

    def error(self, x):
        y = tf.matmul(tf.tanh(tf.matmul(x, self.weights_[0])), self.weights_[1])
        return tf.reduce_mean(tf.square(y - tf.sin(3 * x)))

    def train(self, rows):
        feed = {"x": rows}
        self.train_step(**feed)
        self.search.minimize(self.trainable_variables, lambda: list(feeds.to_numpy(self.search_objective_and_loss(**feed))), loss_callback=self.show)
        self.show(self.evaluate_loss(**feed).numpy())

    def show(self, loss):
        print("%.4f" % old_numpy.number(loss))


Fit([1, 3, 1]).train(np.linspace(0, 1, 5)[:, None])
