"""Python's own list operations on graph values, and roundabout ways to name a tensor."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, optimizers, schedules, updates
from tf_support.weight_store import store

rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.new([[0.5, -0.2], [0.1, 0.3]])
b = store.new([0.1, 0.2])


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def scores(x):
    return tf.add(tf.matmul(x, w), b, name="scores")


weights = store.trainable()

step = store.new(0, trainable=False)
decaying = optimizers.Adam(None)
steady = optimizers.GradientDescent(0.05)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def bias_gradient(x):
    scores = tf.add(tf.matmul(x, w), b, name="scores")
    loss = tf.reduce_mean(scores**2) + sum([tf.nn.l2_loss(v) for v in weights])
    gradients = tf.gradients(loss, weights)
    assert None not in gradients
    return gradients[weights.index(b)]


@calls.direct
@tf.function(autograph=False)
def rate():
    return schedules.exponential_decay(0.1, step, 1, 0.5)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def first(x):
    scores = tf.add(tf.matmul(x, w), b, name="scores")
    loss = tf.reduce_mean(scores**2) + sum([tf.nn.l2_loss(v) for v in weights])
    rate = schedules.exponential_decay(0.1, step, 1, 0.5)
    decaying.learning_rate = rate
    first, second = decaying.deferred_minimize(loss, step), steady.deferred_minimize(loss)
    updates.apply_updates(first)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def second(x):
    scores = tf.add(tf.matmul(x, w), b, name="scores")
    loss = tf.reduce_mean(scores**2) + sum([tf.nn.l2_loss(v) for v in weights])
    rate = schedules.exponential_decay(0.1, step, 1, 0.5)
    decaying.learning_rate = rate
    first, second = decaying.deferred_minimize(loss, step), steady.deferred_minimize(loss)
    updates.apply_updates(second)


for _ in range(2):
    first(rows)
    second(rows)
    print(feeds.to_numpy(bias_gradient(rows)), rate().numpy(), 0.05)
print(scores(rows).numpy())
