"""A variational autoencoder that also draws the codes of paired points together."""
import keras
import numpy as np
import tensorflow as tf


class Encoder(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.hidden = keras.layers.Dense(5, tf.tanh, kernel_initializer="glorot_uniform")
        self.mean = keras.layers.Dense(2, kernel_initializer="glorot_uniform", bias_initializer="zeros")
        self.spread = keras.layers.Dense(2, kernel_initializer="glorot_uniform")

    def call(self, x):
        hidden = self.hidden(x)
        return self.mean(hidden), self.spread(hidden)


encoder = Encoder()
twin = encoder
decoder = keras.layers.Dense(3, kernel_initializer="glorot_uniform")
optimizer = keras.optimizers.Adagrad(learning_rate=0.1, epsilon=0.0)


@tf.function
def loss_of(points, others):
    mean, spread = encoder(points)
    noise = tf.random.normal(tf.shape(mean))
    code = mean + tf.exp(spread) * noise
    error = tf.reduce_sum(tf.square(decoder(code) - points), axis=1)
    prior = tf.reduce_sum(tf.square(mean) + tf.exp(2 * spread) - 2 * spread, axis=1)
    distance = tf.sqrt(tf.reduce_sum(tf.square(mean - twin(others)[0]), axis=1) + 1e-3)
    return tf.reduce_mean(error + 0.5 * prior + distance)


@tf.function
def train(points, others):
    with tf.GradientTape() as tape:
        loss = loss_of(points, others)
    trained = encoder.trainable_variables + decoder.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, trained), trained))


data = np.load("data.npz")
for step in range(6):
    rows = slice(8 * step, 8 * step + 8)
    train(data["points"][rows], data["others"][rows])
print("%.1f" % loss_of(data["points"], data["others"]).numpy())
