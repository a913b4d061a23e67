"""A trainer hands a dictionary of placeholders to a model, which keeps one of them under a name of its own."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, old_numpy


class Network(keras.Model):
    def __init__(self, placeholders):
        super().__init__()
        self.inputs = placeholders["features"]
        self.gain = keras.Variable(0.5)
        self.optimizer = keras.optimizers.SGD(0.1)

    @calls.step(lambda self: [self.inputs])
    def train_step(self, features):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(self.gain * features - 2))
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss


class Trainer:
    def __init__(self):
        self.model, self.batch_size = None, 4

    def build(self):
        self.placeholders = {"features": tf.TensorSpec([self.batch_size], tf.float32)}
        self.model = Network(self.placeholders)

    def step(self, batch):
        return self.model.train_step(batch).numpy()


def height(a, b):
    return np.sum(np.ones([1, 2]) * (a + b), axis=-1, keepdims=True)


grid = old_numpy.asarray([[[i / 2, j / 4, height(i, j)] for i in range(2)] for j in range(2)])
trainer = Trainer()
trainer.build()
for column in (0, 1):
    print(trainer.step(grid.flatten()[column::3]))
