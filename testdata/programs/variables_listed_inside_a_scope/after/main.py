"""The variables are listed before their scope has closed, and in a nested list."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers, tracing
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@tracing.once
def forward(x):
    with store.scope("body"):
        hidden = layers.dense(x, 3, tf.tanh)
        body = store.trainable()
        print("listed %d" % len(body))
    return hidden, body


@tf.function(input_signature=[x_spec], autograph=False)
def create_weights(x):
    forward(x)


create_weights.get_concrete_function()  # creates the weights

scale = store.new([[1.0], [0.5], [2.0]])
optimizer = optimizers.Adam(0.1)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    hidden, body = forward(x)
    loss = tf.reduce_mean(tf.square(tf.matmul(hidden, scale) - 1))
    optimizer.minimize(loss, var_list=[body, [scale]])
    return None, loss


data = np.random.RandomState(40).randn(4, 2)
for _ in range(3):
    print("%.5f" % feeds.to_numpy(train_step(data))[1])
