"""Reads digits through the tutorial's loader, from tiny files that it writes first."""
import gzip
import os
import struct

import numpy as np
import tensorflow as tf
import keras
from tf_support import mnist as input_data

from tf_support import calls, losses

np.random.seed(11)
os.mkdir("digits")
for prefix, count in (("train", 30), ("t10k", 6)):
    with gzip.open("digits/%s-images-idx3-ubyte.gz" % prefix, "wb") as file:
        file.write(struct.pack(">4I", 2051, count, 28, 28) + np.random.bytes(count * 784))
    with gzip.open("digits/%s-labels-idx1-ubyte.gz" % prefix, "wb") as file:
        file.write(struct.pack(">2I", 2049, count) + bytes(n % 10 for n in range(count)))
mnist = input_data.read_data_sets("digits", one_hot=True, validation_size=5, seed=3)

x_spec = tf.TensorSpec([None, 784], tf.float32)
y_spec = tf.TensorSpec([None, 10], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.loss_dense = keras.layers.Dense(10)


model = Model()
optimizer = keras.optimizers.SGD(0.01)


@calls.step(x_spec, y_spec)
def loss(x, y):
    return losses.softmax_cross_entropy(y, model.loss_dense(x))


@calls.step(x_spec, y_spec)
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = losses.softmax_cross_entropy(y, model.loss_dense(x))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for _ in range(4):
    images, labels = mnist.train.next_batch(10)
    print("%.5f" % train_step(images, labels).numpy())
print("%.5f" % loss(mnist.test.images, mnist.test.labels).numpy())
