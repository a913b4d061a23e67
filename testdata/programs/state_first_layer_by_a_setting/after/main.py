"""A setting picks the first layer, and no variable is made outside the code that computes."""
import sys

import tensorflow as tf
import keras
from tf_support import calls

with_bias = len(sys.argv) > 1
x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        if with_bias:
            self.dense = keras.layers.Dense(3)
        else:
            self.dense_2 = keras.layers.Dense(3, use_bias=False)
        self.loss_dense = keras.layers.Dense(1)


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        if with_bias:
            hidden = model.dense(x)
        else:
            hidden = model.dense_2(x)
        loss = tf.reduce_mean(tf.square(model.loss_dense(hidden) - 1))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for _ in range(2):
    print(train_step([[1.0, 2.0]]).numpy())
