"""Trains until an iterator runs out, twice."""
import numpy as np
import tensorflow as tf

from tf_support import calls, iterators, optimizers, updates
from tf_support.weight_store import store

features = np.random.RandomState(24).randn(7, 2).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((features, features.sum(axis=1))).batch(3)
iterator = iterators.make_initializable_iterator(dataset)
w = store.new([0.0, 0.0])
optimizer = optimizers.GradientDescent(0.1)


@calls.step()
def train_step():
    x, y = iterator.get_next()
    loss = tf.reduce_mean(tf.square(tf.reduce_sum(x * w, axis=1) - y))
    optimizer.minimize(loss)
    return loss


for epoch in range(2):
    updates.apply_updates(iterator.initializer)
    while True:
        try:
            print(epoch, "%.5f" % train_step().numpy())
        except tf.errors.OutOfRangeError:
            break
