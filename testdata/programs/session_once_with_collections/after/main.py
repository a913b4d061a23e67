import numpy as np
import tensorflow as tf

from tf_support import calls, collected, layers, optimizers, summaries, updates
from tf_support.weight_store import store

np.random.seed(0)
x_spec = tf.TensorSpec([None, 2], tf.float32)


def network(x):
    mixed = tf.matmul(x, store.once(np.random.rand)(2, 3).astype("float32"))
    hidden = layers.batch_normalization(layers.dense(mixed, 3), training=True, momentum=0.5)
    store.add_to_collection("penalties", tf.reduce_mean(tf.abs(hidden)))
    summaries.scalar("level", tf.reduce_mean(mixed), tag="level")
    return hidden

optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_out(x):
    return network(x)


@calls.step(x_spec)
def out(x):
    return compute_out(x)


@calls.step(x_spec)
def loss(x):
    out = compute_out(x)
    return tf.reduce_mean(tf.square(out - 1)) + tf.add_n(store.collection("penalties"))


@calls.step(x_spec)
def train_step(x):
    out = compute_out(x)
    loss = tf.reduce_mean(tf.square(out - 1)) + tf.add_n(store.collection("penalties"))
    updates.apply_updates(store.collection(collected.GraphKeys.UPDATE_OPS))
    optimizer.minimize(loss)
    return loss


@calls.step(x_spec)
def merged(x):
    out = compute_out(x)
    return summaries.merge_all()


train_step.get_concrete_function()  # creates the weights

data = np.arange(8).reshape(4, 2) / 4

for _ in range(2):
    print(train_step(data).numpy())
print(out(data).numpy().max(), loss(data).numpy())
print([(v.tag, round(v.simple_value, 4)) for v in summaries.Summary.FromString(merged(data).numpy()).value])
print([v.numpy().sum() for v in store.all() if "moving_mean" in v.name][0])
