"""Averages two sets of weights, and copies the result in through a placeholder for each variable."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def y(x):
    return layers.dense(x, 2, kernel_initializer=tf.ones_initializer())


y.get_concrete_function()  # creates the weights

weights = store.trainable()
holders = [None for w in weights]
copies = [w for w, holder in zip(weights, holders)]

for turn in range(2):
    averages = [(value + np.full(value.shape, 0.25 + turn)) / 2 for value in feeds.to_numpy(weights)]
    for copy, holder, value in zip(copies, holders, averages):
        copy.assign(value)
    print(y([[1.0, 3.0]]).numpy())
