"""The lines that open a block draw from numpy, so they must run only once."""
import numpy as np
import tensorflow as tf

from tf_support import calls, initializers, optimizers
from tf_support.weight_store import store

np.random.seed(5)
x_spec = tf.TensorSpec([None, 2], tf.float32)
optimizer = optimizers.GradientDescent(0.05)


@store.repeatable
def forward(x):
    with store.scope("net", initializer=initializers.Constant(store.once(np.random.randn)(2, 1))):
        out = tf.matmul(x, store.get("w", [2, 1]))
    if store.once(np.random.rand)() < 0.9:
        out = out * 2
    return tf.reduce_mean(tf.square(out - 1))


@calls.step(x_spec)
def loss(x):
    return forward(x)


@calls.step(x_spec)
def train_step(x):
    loss = forward(x)
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

for _ in range(3):
    train_step(np.random.randn(4, 2))
    print("%.5f" % loss(np.random.randn(4, 2)).numpy())
