"""A cell that extends a stock one, and calls the activation that its base class keeps."""
import numpy as np
import tensorflow as tf

from tf_support import calls, cells, initializers, optimizers, rnn
from tf_support.weight_store import store


class Leaky(cells.BasicRNNCell):
    def __call__(self, inputs, state, scope=None):
        with store.scope("leaky"):
            kernel = store.get("kernel", [2, 3], initializer=initializers.Constant(0.4))
            state = 0.5 * state + self._activation(tf.matmul(inputs, kernel))
        return state, state


x_spec = tf.TensorSpec([None, 4, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.1)


@calls.step(x_spec)
def train_step(x):
    _, last = rnn.dynamic_rnn(Leaky(3, activation=tf.nn.softsign), x, dtype=tf.float32)
    loss = tf.reduce_sum(tf.square(last))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for _ in range(3):
    print(train_step(np.arange(8.0).reshape(1, 4, 2) / 8).numpy())
