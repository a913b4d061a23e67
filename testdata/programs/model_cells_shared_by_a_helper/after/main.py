"""A helper makes its cells anew at each call, and its scope decides which calls share their weights."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, cell_wrappers, cells, rnn


class Encode(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.cell = cell_wrappers.MultiRNNCell([cells.GRUCell(size) for size in (3, 4)])
        self.dense = keras.layers.Dense(1)

    def call(self, x):
        outputs, _ = rnn.dynamic_rnn(self.cell, x, dtype=tf.float32)
        return self.dense(outputs[:, -1])


x_spec = tf.TensorSpec([None, 3, 2], tf.float32)
pair = Encode()
encode = Encode()
optimizer = keras.optimizers.SGD(0.2)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        left, right, third = pair(x), pair(x * 2), encode(x * 3)
        loss = tf.reduce_mean(tf.square(left - 0.5) + tf.square(right + 0.5) + tf.square(third - 1))
    variables = [*pair.trainable_variables, *encode.trainable_variables]
    optimizer.apply(tape.gradient(loss, variables), variables)
    return loss


for _ in range(4):
    print("%.5f" % train_step(np.arange(6.0).reshape(1, 3, 2) / 6).numpy())
