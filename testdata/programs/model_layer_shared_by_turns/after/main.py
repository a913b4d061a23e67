"""A loop that comes back to one layer by its name has one layer, not one for each turn."""
import tensorflow as tf

from tf_support import calls, layers, optimizers, scopes
from tf_support.weight_store import store


def unrolled(x):
    for turn in range(3):
        with store.scope("cell", reuse=turn > 0):
            x = layers.dense(x, 2, tf.tanh, name="step")
    for turn in range(2):
        with store.scope("unnamed", reuse=scopes.AUTO_REUSE):
            x = layers.dense(tf.concat([x, x], 1), 2, tf.tanh)
    return x


x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.3)


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(unrolled(x) - 0.5))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for _ in range(4):
    print("%.5f" % train_step([[1.0, 2.0]]).numpy())
