"""A moving average of the weights, and losses gathered in a collection."""
import tensorflow as tf

from tf_support import averages as tf_averages, calls, optimizers, updates
from tf_support.weight_store import store


def decayed(name, values, decay):
    variable = store.new(values, name=name)
    store.add_to_collection("losses", decay * tf.nn.l2_loss(variable))
    return variable


x_spec = tf.TensorSpec([2], tf.float32)
optimizer = optimizers.GradientDescent(0.1)
averages = tf_averages.ExponentialMovingAverage(0.7)


@store.repeatable
def compute_shift():
    scale = decayed("scale", [1.0, 2.0], 0.1)
    shift = decayed("shift", [0.5], 0.2)
    return scale, shift


def compute_total(scale, shift, x):
    store.add_to_collection("losses", tf.reduce_sum(tf.square(scale * x + shift)))
    return tf.add_n(store.collection("losses"))


@calls.step(x_spec)
def total(x):
    scale, shift = compute_shift()
    return compute_total(scale, shift, x)


@calls.step(x_spec)
def train_step(x):
    scale, shift = compute_shift()
    total = compute_total(scale, shift, x)
    optimizer.minimize(total)
    train_op = averages.apply([scale, shift])
    updates.apply_updates(train_op)


@calls.step(x_spec)
def smooth(x):
    scale, shift = compute_shift()
    return averages.average(scale) * x + averages.average(shift)


train_step.get_concrete_function()  # creates the weights

for _ in range(4):
    train_step([1.0, -0.5])
    print("%.5f" % total([1.0, -0.5]).numpy(), smooth([1.0, 1.0]).numpy())
