"""The class is chosen by an argument, and each class has placeholders of its own."""
import sys

import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers


class Linear(keras.Model):
    def __init__(self):
        super().__init__()
        self.loss_dense = keras.layers.Dense(1)
        self.sgd = optimizers.GradientDescent(0.1)

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def update_step(self, x):
        with tf.GradientTape() as tape:
            loss_tensor = tf.reduce_mean(tf.square(self.loss_dense(x) - 1))
        self.sgd.apply(tape.gradient(loss_tensor, self.trainable_variables), self.trainable_variables)
        return loss_tensor


class Deep(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = keras.layers.Dense(3, tf.tanh)
        self.loss_dense = keras.layers.Dense(1)
        self.optimizer = optimizers.Adam(0.1)

    @calls.step(tf.TensorSpec([None, 2], tf.float32))
    def update_step(self, x):
        with tf.GradientTape() as tape:
            hidden = self.hidden(x)
            loss = tf.reduce_mean(tf.abs(self.loss_dense(hidden) - 1))
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return loss


model = Deep() if sys.argv[1] == "deep" else Linear()
data = np.random.RandomState(33).randn(5, 2)
for _ in range(3):
    feed = {"x": data}
    print("%.5f" % model.update_step(**feed).numpy())
