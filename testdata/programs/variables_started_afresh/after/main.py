import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
rate_spec = tf.TensorSpec([], tf.float32)
w = store.new([[1.0, 2.0], [-1.0, 0.5]])
target = store.new(tf.zeros([2, 2]))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    return tf.reduce_mean(tf.square(tf.matmul(x, w)))


@calls.direct
@tf.function(input_signature=[x_spec, rate_spec], autograph=False)
def warm_up(x, rate):
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    optimizer = store.add_optimizer(optimizers.Momentum(rate, 0.5))
    optimizer.minimize(loss, var_list=[w])


warm_up.get_concrete_function()  # creates the weights

optimizer = store.add_optimizer(optimizers.Momentum(None, 0.9))


@calls.direct
@tf.function(input_signature=[x_spec, rate_spec], autograph=False)
def finish(x, rate):
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    optimizer.learning_rate = rate
    optimizer.minimize(loss, var_list=[w])


adam = store.add_optimizer(optimizers.Adam(0.1))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train(x):
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    adam.minimize(loss, var_list=[w])


forget = [adam]
restart = [w]


@calls.direct
@tf.function(autograph=False)
def clip_first_row():
    w[0].assign(tf.clip_by_value(w[0], 0.0, 0.7))


@calls.direct
@tf.function(autograph=False)
def copies():
    copies = []
    for source, copy in [(w, target)]:
        copies.append(copy.assign(0.5 * source + 0.5 * copy))


data = np.array([[1.0, 0.5], [-0.5, 0.75]])

for turn in range(3):
    for _ in range(2):
        warm_up(data, rate=0.1)
        finish(data, rate=0.05)
        train(data)
    clip_first_row()
    copies()

    print(loss(data).numpy(), target.numpy().sum())
    store.initialize(forget)
    if turn:
        store.initialize(restart)
