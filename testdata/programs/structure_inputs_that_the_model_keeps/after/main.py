"""A trainer hands a dictionary of placeholders to a model, which keeps one of them under a name of its own."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, old_numpy, optimizers
from tf_support.weight_store import store


class Network:
    def __init__(self, placeholders):
        self.inputs = placeholders["features"]
        gain = store.new(0.5)
        self.loss = tf.reduce_mean(tf.square(gain * self.inputs - 2))
        self.train = store.add_optimizer(optimizers.GradientDescent(0.1)).minimize(self.loss)


class Trainer:
    def __init__(self):
        self.model, self.batch_size = None, 4

    def build(self):
        self.placeholders = {"features": tf.TensorSpec([self.batch_size], tf.float32)}
        self.train_step = calls.direct(tf.function(self.train_step, input_signature=[
            self.placeholders['features'],
        ], autograph=False))
        self.train_step.get_concrete_function()  # creates the weights

    def train_step(self, features):
        model = Network({'features': features})
        return None, model.loss

    def step(self, batch):
        return feeds.to_numpy(self.train_step(batch))[1]


def height(a, b):
    return np.sum(np.ones([1, 2]) * (a + b), axis=-1, keepdims=True)


grid = old_numpy.asarray([[[i / 2, j / 4, height(i, j)] for i in range(2)] for j in range(2)])
trainer = Trainer()
trainer.build()
for column in (0, 1):
    print(trainer.step(grid.flatten()[column::3]))
