import sys

import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, checkpoints

x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([[0.5], [-1.0]], name="w")


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.matmul(x, model.w) - 1))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


saver = checkpoints.Saver(write_version=2, var_list={"w": model.w})

for _ in range(3):
    print(train_step(np.eye(2)).numpy())
saver.save("./model")
