"""Stacks of Keras layers that know their input, and so have their weights before they are called."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

from tf_support import calls, keras_layers, optimizers
from tf_support.weight_store import store


class Scale(layers.Layer):
    def __init__(self, factor):
        super(Scale, self).__init__()
        self.factor = factor
        self.gain = store.new([1.0, 2.0], name="gain")

    def build(self, input_shape):
        self.offset = tf.ones([input_shape[-1]])

    def call(self, inputs):
        return inputs * self.factor * self.gain + self.offset


def decode(code):
    stack = store.adopt(keras_layers.Sequential, [store.adopt(layers.Dense, 3, input_dim=2, activation="tanh"), store.adopt(layers.Dense, 2)], name="decoder")
    return store.adopt(Scale, tf.constant(0.5))(stack(code))


encoder = store.adopt(keras_layers.Sequential)
encoder.add(store.adopt(layers.Embedding, 5, 3, input_length=4))
encoder.add(store.adopt(layers.Flatten))
for width in (4, 2):
    encoder.add(store.adopt(layers.Dense, width, activation="elu"))
encoder_variables = store.trainable()

words_spec = tf.TensorSpec([None, 4], tf.int32)
optimizer = optimizers.GradientDescent(0.5)


@store.repeatable
def compute_loss(words):
    return tf.reduce_mean(tf.square(decode(encoder(words))))


@calls.step(words_spec)
def loss(words):
    return compute_loss(words)


@calls.step(words_spec)
def train_step(words):
    loss = compute_loss(words)
    optimizer.minimize(loss, var_list=encoder_variables)


loss.get_concrete_function()  # creates the weights

feed = {"words": np.random.RandomState(2).randint(5, size=[3, 4])}
for _ in range(3):
    train_step(**feed)
    print("%.4f" % loss(**feed).numpy())
print([variable.name for variable in store.trainable()])
