import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@tf.function(input_signature=[x_spec], autograph=False)
def create_weights(x):
    layers.dense(x, 3, tf.tanh, name="body")


create_weights.get_concrete_function()  # creates the weights

frozen = set(store.trainable())


@tf.function(input_signature=[x_spec], autograph=False)
def compute_create_weights(x):
    hidden = layers.dense(x, 3, tf.tanh, name="body")
    tf.reduce_mean(tf.square(layers.dense(hidden, 1, name="head") - 1))


compute_create_weights.get_concrete_function()  # creates the weights

head = [v for v in store.trainable() if v not in frozen]
scale = {v: 2.0 for v in head}
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    hidden = layers.dense(x, 3, tf.tanh, name="body")
    loss = tf.reduce_mean(tf.square(layers.dense(hidden, 1, name="head") - 1))
    optimizer.apply_gradients([(g * scale[v], v) for g, v in optimizer.compute_gradients(loss, head)])
    return None, loss


if False:
    print("never")

print(len(set(store.trainable()) - frozen))
for _ in range(3):
    print(feeds.to_numpy(train_step(np.eye(2)))[1])
