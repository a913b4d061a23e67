"""Has a training op for each of several tasks, and picks among them as it runs."""
import tensorflow as tf

from tf_support import calls, optimizers, tracing, updates
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None], tf.float32)
gain = store.new(0.5)


@store.repeatable
def apply_slow(loss):
    def descent(rate):
        return store.add_optimizer(optimizers.GradientDescent(rate)).deferred_minimize(loss)

    return descent(0.1), descent(0.01)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def quick(x):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    quick, slow = apply_slow(loss)
    updates.apply_updates(quick)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def slow(x):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    quick, slow = apply_slow(loss)
    updates.apply_updates(slow)


@store.repeatable
def apply_weighted(loss):
    return [store.add_optimizer(optimizers.GradientDescent(0.02)).deferred_minimize(loss * (task + 1)) for task in range(3)]


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def weighted(x):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    weighted = apply_weighted(loss)
    updates.apply_updates(weighted[0])


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def weighted_step(x):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    weighted = apply_weighted(loss)
    updates.apply_updates(weighted[2])


@tracing.with_inputs([x_spec])
def run_weighted(x, *, which):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    weighted = apply_weighted(loss)
    updates.apply_updates(weighted[which])


@store.repeatable
def apply_graph(by_name, loss):
    for name, rate in (("coarse", 0.2), ("fine", 0.05)):
        by_name[name] = store.add_optimizer(optimizers.Adam(rate)).deferred_minimize(loss)


@tracing.with_inputs([x_spec])
def by_name(x, *, which):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    by_name = {}
    apply_graph(by_name, loss)
    updates.apply_updates(by_name[which])
    return loss


@tf.function(input_signature=[x_spec], autograph=False)
def create_weights(x):
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    quick, slow = apply_slow(loss)
    weighted = apply_weighted(loss)
    by_name = {}
    apply_graph(by_name, loss)


create_weights.get_concrete_function()  # creates the weights

feed = {"x": [1.0, 2.0]}
quick(**feed)
print(gain.numpy())
slow(**feed)
print(gain.numpy())
weighted(**feed)
print(gain.numpy())
weighted_step(**feed)
print(gain.numpy())
for turn in range(4):
    run_weighted(**feed, which=turn % 3)
    print(gain.numpy())
for name in ("coarse", "fine", "fine", "coarse"):
    value = by_name(**feed, which=name).numpy()
    print(value)
