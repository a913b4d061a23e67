"""Cells that a loop makes anew in one reusing scope have the same weights."""
import numpy as np
import tensorflow as tf
from tf_support import weight_store  # noqa: F401 (importing it switches the store on)

from tf_support import calls, cells, optimizers, rnn, scopes
from tf_support.weight_store import store


def encode(x):
    for _ in range(2):
        with store.scope("encoder", reuse=scopes.AUTO_REUSE):
            x, _ = rnn.dynamic_rnn(cells.GRUCell(2), x, dtype=tf.float32)
    return x


x_spec = tf.TensorSpec([None, 3, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.5)


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(encode(x) - 0.5))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for _ in range(4):
    print("%.5f" % train_step(np.arange(6.0).reshape(1, 3, 2) / 6).numpy())
