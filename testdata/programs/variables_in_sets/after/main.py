import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.step(x_spec)
def create_weights(x):
    layers.dense(x, 3, tf.tanh, name="body")


create_weights.get_concrete_function()  # creates the weights

frozen = set(store.trainable())


@calls.step(x_spec)
def create_more_weights(x):
    hidden = layers.dense(x, 3, tf.tanh, name="body")
    tf.reduce_mean(tf.square(layers.dense(hidden, 1, name="head") - 1))


create_more_weights.get_concrete_function()  # creates the weights

head = [v for v in store.trainable() if v not in frozen]
scale = {v: 2.0 for v in head}
optimizer = optimizers.GradientDescent(0.1)


@calls.step(x_spec)
def train_step(x):
    hidden = layers.dense(x, 3, tf.tanh, name="body")
    loss = tf.reduce_mean(tf.square(layers.dense(hidden, 1, name="head") - 1))
    optimizer.apply_gradients([(g * scale[v], v) for g, v in optimizer.compute_gradients(loss, head)])
    return loss


if False:
    print("never")

print(len(set(store.trainable()) - frozen))
for _ in range(3):
    print(train_step(np.eye(2)).numpy())
