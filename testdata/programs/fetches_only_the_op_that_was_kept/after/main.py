"""Makes more ops than it runs: one is replaced, some are unpacked, sliced or looked up, and one is switched to later."""
import sys

import tensorflow as tf

from tf_support import calls, feeds, optimizers, updates
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
gain, shift = store.new(0.5), store.new(0.25)

optimizer = optimizers.GradientDescent(0.1)
coarse_optimizer = optimizers.GradientDescent(0.05)
fine_optimizer = optimizers.GradientDescent(0.005)


@store.repeatable
def apply_second(loss):
    return [store.add_optimizer(optimizers.GradientDescent(0.1)).deferred_minimize(loss, var_list=[v]) for v in (gain, shift)]


@store.repeatable
def apply_last(loss):
    for rate in (0.2, 0.01):
        last = store.add_optimizer(optimizers.GradientDescent(rate)).deferred_minimize(loss)
    return last


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    train = optimizer.deferred_minimize(loss)
    if len(sys.argv) < 2:
        train = optimizer.apply_gradients([(tf.clip_by_norm(g, 0.1), v) for g, v in optimizer.compute_gradients(loss)])
    updates.apply_updates(train)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def first(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    first, second = apply_second(loss)
    updates.apply_updates(first)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def second(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    first, second = apply_second(loss)
    updates.apply_updates(second)


@calls.direct
@tf.function(autograph=False)
def halve_gain():
    halvings = [updates.Update(v.assign, v / 2) for v in store.trainable()]
    halve_gain = [*halvings[:1]]
    updates.apply_updates(halve_gain)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def last_step(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    last = apply_last(loss)
    updates.apply_updates(last)


@tf.function(input_signature=[x_spec], autograph=False)
def create_weights(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    first, second = apply_second(loss)
    apply_last(loss)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def coarse(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    coarse_optimizer.minimize(loss)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def fine(x):
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))
    fine_optimizer.minimize(loss)


create_weights.get_concrete_function()  # creates the weights

feed = {"x": [1.0, 2.0]}
train(**feed)
print(*feeds.to_numpy([gain, shift]))
first(**feed)
print(*feeds.to_numpy([gain, shift]))
second(**feed)
halve_gain()
print(*feeds.to_numpy([gain, shift]))
last_step(**feed)
op = "coarse"
for epoch in range(3):
    if epoch == 1:
        op = "fine"
    if "coarse" in tf.nest.flatten(op):
        coarse(**feed)
    else:
        fine(**feed)
    print(*feeds.to_numpy([gain, shift]))
