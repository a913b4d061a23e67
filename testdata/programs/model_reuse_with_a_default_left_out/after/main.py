"""The second call leaves out a setting that the first gave, and a variable that is no `get_variable` is not shared."""
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store


def block(x, gain=1.0, reuse=None):
    with store.scope("block", reuse=reuse):
        return gain * layers.dense(x, 2)


def shifted(x, reuse):
    with store.scope("shifted", reuse=reuse):
        return layers.dense(x, 3) + store.new(tf.zeros([3]))


x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.01)


@calls.step(x_spec)
def train_step(x):
    loss = tf.reduce_mean(tf.square(block(x, 2.0) + block(x * 2, reuse=True) - 1))
    loss += tf.reduce_mean(tf.square(shifted(x, False) - 1) + tf.square(shifted(x * 2, True) + 1))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for _ in range(3):
    print("%.5f" % train_step([[1.0, 2.0]]).numpy())
