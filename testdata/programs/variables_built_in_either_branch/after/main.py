"""Both branches make weights, and a counter that a run fetches is made after them."""
import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@store.repeatable
def compute_hidden(x):
    if len(sys.argv) < 2:
        hidden = layers.dense(x, 3, name="narrow_%d" % len(sys.argv))
    else:
        hidden = layers.dense(x, 5)
    return hidden


@calls.step(x_spec)
def create_weights(x):
    compute_hidden(x)


create_weights.get_concrete_function()  # creates the weights

head = store.new(np.ones([1]), dtype=tf.float32)


@store.repeatable
def compute_loss(hidden):
    return tf.reduce_mean(tf.square(layers.dense(hidden, 1) * head - 1))


@calls.step(x_spec)
def create_more_weights(x):
    hidden = compute_hidden(x)
    compute_loss(hidden)


create_more_weights.get_concrete_function()  # creates the weights

step = store.new(0, trainable=False)
optimizer = optimizers.Adam(0.1)


@calls.step(x_spec)
def loss_and_step(x):
    hidden = compute_hidden(x)
    loss = compute_loss(hidden)
    return loss, step


@calls.step(x_spec)
def train_step(x):
    hidden = compute_hidden(x)
    loss = compute_loss(hidden)
    optimizer.minimize(loss, step, store.trainable("dense"))


for _ in range(3):
    train_step([[1, 2]])
    print("%.5f %d" % tuple([value.numpy() for value in loss_and_step([[1, 2]])]))
