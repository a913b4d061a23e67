"""A helper creates weights and computes, once for each layer."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls


class AddLayer(keras.layers.Layer):
    def __init__(self, n_in, n_out):
        super().__init__()
        self.weights_ = keras.Variable(tf.random.normal([n_in, n_out], stddev=0.5))
        # A small positive bias keeps the units alive.
        self.bias = keras.Variable(tf.zeros([1, n_out]) + 0.1)

    def call(self, inputs, activation=None):
        outputs = tf.matmul(inputs, self.weights_) + self.bias
        return outputs if activation is None else activation(outputs)


grid = np.linspace(-1, 1, 15)[:, np.newaxis]
xs_spec = tf.TensorSpec([None, 1], tf.float32)
ys_spec = tf.TensorSpec([None, 1], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = AddLayer(1, 6)
        self.prediction = AddLayer(6, 1)

    def call(self, xs, ys):
        hidden = self.hidden(xs, activation=tf.nn.relu)
        prediction = self.prediction(hidden)
        return tf.reduce_mean(tf.reduce_sum(tf.square(ys - prediction), axis=[1]))


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.direct
@tf.function(input_signature=[xs_spec, ys_spec], autograph=False)
def loss(xs, ys):
    return model(xs, ys)


@calls.direct
@tf.function(input_signature=[xs_spec, ys_spec], autograph=False)
def train_step(xs, ys):
    with tf.GradientTape() as tape:
        loss = model(xs, ys)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)


for i in range(6):
    train_step(grid, grid ** 2)
    if i % 2 == 0:
        print(loss(grid, grid ** 2).numpy())
