"""Keras layers that are told by placeholders whether they train, with arguments that only Keras 2 took."""
import numpy as np
import tensorflow as tf

from tf_support import calls, keras_layers, keras_weights, optimizers
from tf_support.weight_store import store

layers = tf.keras.layers


class Block(layers.Layer):
    def __init__(self, width):
        super(Block, self).__init__()
        self.dense = store.adopt(layers.Dense, width, activation="hard_sigmoid")
        self.norm = store.adopt(layers.BatchNormalization)

    def build(self, input_shape):
        self.shortcut = self.add_weight("shortcut", [input_shape.as_list()[-1], 1], initializer="ones")

    def call(self, inputs, training=None):
        return self.norm(self.dense(inputs), training=training) + tf.matmul(inputs, self.shortcut)


x_spec = tf.TensorSpec([None, 4], tf.float32)
training_spec = tf.TensorSpec([], tf.bool)
rate_spec = tf.TensorSpec([], tf.float32)

first = store.adopt(layers.Dense, x_spec.shape[1], name="encoder/first", kernel_regularizer=keras_weights.l2(0.1))
norm = store.adopt(layers.BatchNormalization, momentum=0.5)
head = store.adopt(keras_layers.Sequential, [store.adopt(layers.Dense, 3), store.adopt(layers.LeakyReLU, alpha=0.1), store.adopt(layers.BatchNormalization)])
head.add(store.adopt(layers.Dense, 1))

optimizer = optimizers.GradientDescent(0.05)


@store.repeatable
def forward(x, training, rate):
    hidden = norm(first.apply(x), training=training)
    hidden = store.adopt(layers.Dropout, rate)(hidden, training=training)
    hidden = store.adopt(Block, 6 / 2)(hidden, training)
    return tf.reduce_mean(tf.square(head(hidden, training=training) - x[:, :1])) + tf.add_n(first.losses)


@calls.step(x_spec, training_spec, rate_spec)
def loss(x, training=False, rate=0.0):
    return forward(x, training, rate)


@calls.step(x_spec, training_spec, rate_spec)
def train_step(x, training=False, rate=0.0):
    loss = forward(x, training, rate)
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

data = np.random.RandomState(5).randn(6, 4)
for _ in range(3):
    print("%.4f" % train_step(data, training=True, rate=0.0).numpy())
print("%.4f" % loss(data, rate=0.5).numpy())
print(norm.moving_variance.value.numpy(), "%.4f" % first.kernel.value.numpy().sum())
print([variable.name for variable in store.all()])
print([variable.name for variable in keras_layers.variables_of(head)])
