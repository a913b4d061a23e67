"""Two instances, each with a graph and a session of its own."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, losses


class Learner(keras.layers.Layer):
    def __init__(self, width, rate):
        super().__init__()
        self.x_spec = tf.TensorSpec([None, 2], tf.float32)
        self.y_spec = tf.TensorSpec([None, 1], tf.float32)
        self.hidden = keras.layers.Dense(width, tf.tanh)
        self.out = keras.layers.Dense(1)
        self.optimizer = keras.optimizers.Adam(rate, epsilon=1e-8)

        @calls.direct
        @tf.function(input_signature=[self.x_spec, self.y_spec], autograph=False)
        def train_step(x, y):
            with tf.GradientTape() as tape:
                guess = self.out(self.hidden(x))
                loss = losses.huber_loss(y, guess)
            self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
            return None, loss

        self.train_step = train_step

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def guess(self, x):
        return self.out(self.hidden(x))

    def learn(self, x, y):
        return feeds.to_numpy(self.train_step(x, y))[1]

    def answer(self, x):
        return self.guess(x).numpy()


points = np.random.RandomState(16).randn(9, 2)
teacher, student = Learner(5, 0.05), Learner(3, 0.1)
for _ in range(3):
    taught = teacher.learn(points, points[:, :1] * points[:, 1:])
    print("%.5f %.5f" % (taught, student.learn(points, teacher.answer(points))))
