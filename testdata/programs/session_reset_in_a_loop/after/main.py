"""Builds and trains a fresh graph for each learning rate."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers

FEATURES = np.random.RandomState(5).randn(16, 3)
TARGETS = FEATURES.dot([[1.0], [-2.0], [0.5]])


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.weights_ = keras.Variable(tf.zeros_initializer(), shape=[3, 1], name="weights")


def final_loss(rate):
    x_spec = tf.TensorSpec([None, 3], tf.float32)

    model = Model()
    optimizer = optimizers.Momentum(rate, 0.5)

    @calls.step(x_spec)
    def loss(x):
        return tf.reduce_mean(tf.square(tf.matmul(x, model.weights_) - TARGETS))

    @calls.step(x_spec)
    def train_step(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(tf.matmul(x, model.weights_) - TARGETS))
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)

    for _ in range(4):
        train_step(FEATURES)
    return loss(FEATURES).numpy()


for rate in (0.01, 0.1):
    print(rate, "%.5f" % final_loss(rate))
