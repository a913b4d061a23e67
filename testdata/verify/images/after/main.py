"""Classifies small images, with batch norm and dropout."""
import keras
import numpy as np
import tensorflow as tf

data = np.load("data.npz")


class Network(keras.Model):
    def __init__(self):
        super().__init__()
        self.conv = keras.layers.Conv2D(3, 3, activation=tf.tanh, kernel_initializer="glorot_uniform")
        self.hidden = keras.layers.Dense(8, use_bias=False, kernel_initializer="glorot_uniform")
        self.norm = keras.layers.BatchNormalization(momentum=0.9, epsilon=1e-3)
        self.dropout = keras.layers.Dropout(0.25)
        self.logits = keras.layers.Dense(4, kernel_initializer="glorot_uniform", bias_initializer="zeros")

    def call(self, images, training):
        maps = self.conv(images)
        hidden = self.hidden(tf.reshape(maps, [-1, 48]))
        hidden = self.norm(hidden, training=training)
        hidden = self.dropout(tf.nn.relu(hidden), training=training)
        return self.logits(hidden)


network = Network()
network(tf.zeros([1, 6, 6, 1]), training=False)
optimizer = keras.optimizers.Adam(learning_rate=0.01, epsilon=1e-4)


@tf.function
def train(images, labels):
    with tf.GradientTape() as tape:
        logits = network(images, training=True)
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
    trained = network.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, trained), trained))
    return loss


@tf.function
def chances(images):
    return tf.nn.softmax(network(images, training=False), axis=1)


for step in range(6):
    rows = slice(8 * step, 8 * step + 8)
    value = train(data["images"][rows], data["labels"][rows]).numpy()
    print("step %d, loss %.2f" % (step, value))
print(chances(data["images"][:4]).numpy().argmax(1))
