"""The model stores a list that the host fills, in an order that a file without TensorFlow decides."""
import numpy as np
import tensorflow as tf
import keras

from ordering import lightest_first
from tf_support import calls


class Chain(keras.Model):
    def __init__(self, inputs, masks):
        super().__init__()
        self.masks = masks
        self.weights_ = keras.Variable(np.linspace(-1, 1, 40), dtype=tf.float32)
        self.optimizer = keras.optimizers.Adam(0.1, epsilon=1e-8)

    def call(self, x):
        hidden = x
        for level in range(2):
            hidden = tf.tanh(hidden * self.weights_) * self.masks[level]
        return tf.reduce_sum((hidden - 1) ** 2)

    @calls.step(tf.TensorSpec([40], tf.float32))
    def evaluate_loss(self, x):
        return self(x)

    @calls.step(tf.TensorSpec([40], tf.float32))
    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = self(x)
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)


masks = []
for level in range(2):
    masks.append(lightest_first([(7 * node + level) % 3 for node in range(40)]))
    print("level", level, masks[-1][:5])
for level in range(len(masks)):
    masks[level] = masks[level] / 40

x_spec = tf.TensorSpec([40], tf.float32)
model = Chain(x_spec, masks)
for _ in range(3):
    model.train_step(np.ones(40))
    print(model.evaluate_loss(np.ones(40)).numpy())
