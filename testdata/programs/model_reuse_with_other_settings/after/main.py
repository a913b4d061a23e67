"""Reuse shares the weights alone: the second call has another activation, and a scale that has changed."""
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store


def block(x, activation, scale, reuse):
    with store.scope("block", reuse=reuse):
        return scale * layers.dense(x, 2, activation)


x_spec = tf.TensorSpec([None, 2], tf.float32)
scale = 1.0
first_scale = scale
scale = 3.0
optimizer = optimizers.GradientDescent(0.1)


@calls.step(x_spec)
def train_step(x):
    first = block(x, tf.tanh, first_scale, False)
    second = block(x, tf.sigmoid, scale, True)
    loss = tf.reduce_mean(tf.square(first + second - 1))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for _ in range(3):
    print("%.5f" % train_step([[1.0, 2.0]]).numpy())
