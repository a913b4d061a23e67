"""Computed scope names, default names, and a scope's initializer and regularizer."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected, initializers, optimizers, regularizers
from tf_support.weight_store import store


def block(inputs, width):
    with store.scope(None, default_name="block"):
        kernel = store.get("kernel", [int(inputs.shape[-1]), width])
        return tf.tanh(tf.matmul(inputs, kernel))


x_spec = tf.TensorSpec([None, 3], tf.float32)
shrink = regularizers.l2_regularizer(0.1)
optimizer = optimizers.GradientDescent(0.2)


@calls.step()
def penalty():
    return tf.add_n(store.collection(collected.GraphKeys.REGULARIZATION_LOSSES))


@calls.step(x_spec)
def train_step(x):
    net = x
    with store.scope("net", initializer=initializers.TruncatedNormal(stddev=0.7), regularizer=shrink):
        for depth, width in enumerate([4, 2]):
            with store.scope("stage_%d" % depth):
                net = block(block(net, width + 1), width)
    penalty = tf.add_n(store.collection(collected.GraphKeys.REGULARIZATION_LOSSES))
    loss = tf.reduce_mean(tf.square(net - 0.5)) + penalty
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

for variable in store.trainable():
    print(variable.name, variable.shape.as_list())
batch = np.random.RandomState(18).randn(6, 3)
for _ in range(3):
    print("%.5f" % train_step(batch).numpy())
print("%.5f" % penalty().numpy())
