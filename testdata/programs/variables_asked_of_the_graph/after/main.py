import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.get("w", [2, 1], initializer=tf.ones_initializer())
b = store.get("b", [1], initializer=tf.ones_initializer())
optimizer = optimizers.GradientDescent(0.1)


def compute_loss(x):
    penalty = tf.add_n([tf.nn.l2_loss(v) for v in store.collection("trainable_variables")])
    return tf.reduce_mean(tf.square(tf.matmul(x, w) + b)) + penalty


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    return compute_loss(x)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    loss = compute_loss(x)
    optimizer.minimize(loss)


def load(values):
    updates = []
    for variable in store.trainable():
        updates.append(variable.assign(values[variable.name]))
    return updates


@calls.direct
@tf.function(autograph=False)
def loading():
    loading = load({"w:0": [[2.0], [3.0]], "b:0": [-1.0]})


loading()
for _ in range(3):
    train_step(np.eye(2))
    print(loss(np.eye(2)).numpy())
