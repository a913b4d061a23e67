"""A helper creates weights and computes, once for each layer."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls


class AddLayer(keras.layers.Layer):
    def __init__(self, n_in, n_out, activation=None):
        super().__init__()
        self.activation = activation
        self.weights_ = keras.Variable(tf.random.normal([n_in, n_out], stddev=0.5))
        # A small positive bias keeps the units alive.
        self.bias = keras.Variable(tf.zeros([1, n_out]) + 0.1)

    def call(self, inputs):
        outputs = tf.matmul(inputs, self.weights_) + self.bias
        return outputs if self.activation is None else self.activation(outputs)


grid = np.linspace(-1, 1, 15)[:, np.newaxis]
xs_spec = tf.TensorSpec([None, 1], tf.float32)
ys_spec = tf.TensorSpec([None, 1], tf.float32)
add_layer = AddLayer(1, 6, activation=tf.nn.relu)
prediction_add_layer = AddLayer(6, 1)
optimizer = keras.optimizers.SGD(0.1)


def forward(xs, ys):
    hidden = add_layer(xs)
    prediction = prediction_add_layer(hidden)
    return tf.reduce_mean(tf.reduce_sum(tf.square(ys - prediction), axis=[1]))


@calls.step(xs_spec, ys_spec)
def loss(xs, ys):
    return forward(xs, ys)


@calls.step(xs_spec, ys_spec)
def train_step(xs, ys):
    with tf.GradientTape() as tape:
        loss = forward(xs, ys)
    variables = [*add_layer.trainable_variables, *prediction_add_layer.trainable_variables]
    optimizer.apply(tape.gradient(loss, variables), variables)


for i in range(6):
    train_step(grid, grid ** 2)
    if i % 2 == 0:
        print(loss(grid, grid ** 2).numpy())
