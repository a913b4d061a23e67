"""A variable was true whatever its value, unequal to None, and a `tf.Variable`."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers, schedules
from tf_support.weight_store import store


def affine(inputs, weights, bias=None, log_scale=None):
    outputs = tf.matmul(inputs, weights)
    if bias != None:
        outputs += bias
    return outputs * tf.exp(log_scale) if log_scale else outputs


def penalty(value):
    if isinstance(value, tf.Variable):
        return tf.nn.l2_loss(value)
    return tf.reduce_mean(tf.abs(value)) if isinstance(value, tf.Tensor) else 0.0


def make_update(loss, step=None):
    rate = 0.1
    if step:
        rate = schedules.exponential_decay(rate, step, 1, 0.5)
    return store.add_optimizer(optimizers.GradientDescent(rate)).minimize(loss, step)


rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.new([[0.5, -0.2], [0.1, 0.3]])
b = store.new([0.1, 0.2])
log_scale = store.new(0.0)
first_step = store.get_or_create_global_step()
step = store.get_global_step() or store.new(5, trainable=False)


def build_loss(x):
    y = affine(x, w, b, log_scale)
    return tf.reduce_mean(y**2) + penalty(w) + penalty(y)


@calls.step(x_spec)
def compute_loss(x):
    return build_loss(x)


@calls.step(x_spec)
def train_step(x):
    loss = build_loss(x)
    make_update(loss, step)


train_step.get_concrete_function()  # creates the weights

for _ in range(3):
    train_step(rows)
    print(compute_loss(rows).numpy(), first_step.numpy())
