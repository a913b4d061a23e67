"""Keras layers in a program whose variables are in the store."""

import random

import tensorflow as tf
from support_harness import adopt, any_batch, data, scenario, trained, unknown, v1

layers = tf.keras.layers


@scenario
def stock_layers():
    x, images = any_batch(data(3, 2)), data(2, 4, 4, 2)
    random.seed(1)
    shared = adopt(layers.Dense, 2, "tanh", kernel_regularizer=tf.keras.regularizers.l2(0.1))
    with v1.variable_scope("net"):
        outputs = [shared(shared(x)), adopt(layers.Dense, 1, name="head", kernel_initializer="he_normal")(x)]
    outputs += [adopt(layers.Dense, 1, trainable=False)(x), *shared.losses]
    outputs += [adopt(layers.Dense, 1)(tf.cast(x, tf.float64)), adopt(layers.Conv2D, 2, 3)(images)]
    outputs += [adopt(layers.Embedding, 4, 2)(tf.constant([1, 1, 3])), adopt(layers.Flatten)(images)]
    dropout = adopt(layers.Dropout, 0.4)
    outputs += [dropout(x), dropout(x, training=True), dropout(x, training=unknown(True))]
    result = trained(outputs)
    result["outputs"].append(random.random())
    return result


@scenario
def batch_statistics():
    images, moved, still = data(2, 3, 3, 2), adopt(layers.BatchNormalization), adopt(layers.BatchNormalization)
    outputs = [moved(images, training=unknown(True)), still(images[:, 0], training=True)]
    return trained([*outputs, still(images[:, 0])], *moved.updates)


@scenario
def recurrent():
    x = any_batch(data(2, 3, 2))
    outputs = [adopt(layers.LSTM, 2, recurrent_activation="sigmoid", return_sequences=True)(x)]
    both = adopt(layers.Bidirectional, adopt(layers.SimpleRNN, 2))
    outputs.append(both(x))
    return trained([*outputs, adopt(layers.GRU, 2, recurrent_activation="sigmoid", reset_after=False)(x)])


class Gate(layers.Layer):
    def __init__(self):
        super().__init__()
        self.inner, self.dropout = adopt(layers.Dense, 2), adopt(layers.Dropout, 0.5)

    def call(self, x, gain, training=None):
        return gain * self.dropout(self.inner(x))


class ShiftBy(layers.Layer):
    def __init__(self):
        super().__init__()
        self.early = self.add_weight(name="early", shape=[], initializer="ones")

    def build(self, shape):
        self.late = self.add_weight("late", shape=[shape[-1]], initializer=v1.random_normal_initializer())

    def call(self, x):
        return self.early * x + self.late


@scenario
def own_layers():
    x = data(3, 2)
    return trained([adopt(Gate)(x, 2.0, training=True), adopt(ShiftBy)(x), adopt(Gate)(x, 1.0)])
