"""Two instances, each with a graph and a session of its own."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, losses


class Learner(keras.Model):
    def __init__(self, width, rate):
        super().__init__()
        self.rate = rate
        self.hidden = keras.layers.Dense(width, tf.tanh)
        self.out = keras.layers.Dense(1)
        self.optimizer = keras.optimizers.Adam(self.rate, epsilon=1e-8)

    def call(self, x):
        return self.out(self.hidden(x))

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def guess(self, x):
        return self(x)

    @calls.step(
        tf.TensorSpec([None, 2], tf.float32),
        tf.TensorSpec([None, 1], tf.float32),
    )
    def train_step(self, x, y):
        with tf.GradientTape() as tape:
            guess = self(x)
            loss = losses.huber_loss(y, guess)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss

    def learn(self, x, y):
        return self.train_step(x, y).numpy()

    def answer(self, x):
        return self.guess(x).numpy()


points = np.random.RandomState(16).randn(9, 2)
teacher, student = Learner(5, 0.05), Learner(3, 0.1)
for _ in range(3):
    taught = teacher.learn(points, points[:, :1] * points[:, 1:])
    print("%.5f %.5f" % (taught, student.learn(points, teacher.answer(points))))
