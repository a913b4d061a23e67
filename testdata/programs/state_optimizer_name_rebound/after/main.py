"""One name holds two optimizers in turn, and the rate of the second is fed."""
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([2], tf.float32)
rate_spec = tf.TensorSpec([], tf.float32)
w = store.new([1.0, -2.0])
optimizer = optimizers.Momentum(momentum=0.5)


@calls.step(x_spec)
def descend(x):
    loss = tf.reduce_sum(tf.square(w * x - 1))
    optimizer = store.add_optimizer(optimizers.GradientDescent(0.1))
    optimizer.minimize(0.5 * loss)


@calls.step(x_spec, rate_spec)
def roll(x, rate):
    loss = tf.reduce_sum(tf.square(w * x - 1))
    optimizer.learning_rate = rate
    optimizer.minimize(loss)


descend.get_concrete_function()  # creates the weights

for _ in range(3):
    descend([1.0, 0.5])
    roll([1.0, 0.5], rate=0.02)
    print(w.numpy())
