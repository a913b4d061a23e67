"""Rounds on the way forward, and passes a scaled gradient back."""
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store


@tf.custom_gradient
def rounded(values):
    def gradient(upstream):
        return 0.5 * upstream

    return tf.round(values), gradient


goal_spec = tf.TensorSpec([3], tf.float32)
levels = store.new([0.2, 1.3, -0.8])
optimizer = optimizers.GradientDescent(0.21)


@calls.step(goal_spec)
def train_step(goal):
    loss = tf.reduce_sum(tf.square(rounded(levels) - goal))
    optimizer.minimize(loss)


for _ in range(4):
    train_step([2, -1, 0])
    print(levels.numpy())
