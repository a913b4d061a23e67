import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, devices


def beside(worker):
    def choose(op):
        node = op if isinstance(op, devices.NodeDef) else op.node_def
        return "/cpu:0" if node.op.startswith("Variable") else worker

    return choose


x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = keras.layers.Dense(3, tf.tanh)
        self.dense_2 = keras.layers.Dense(2)
        self.loss_dense = keras.layers.Dense(1)

    def call(self, x):
        with devices.device(beside("/gpu:0")):
            hidden = self.dense(x)
        with tf.device(None):
            hidden = self.dense_2(hidden)
        with tf.device("/gpu:1"):
            loss = tf.reduce_mean(tf.square(self.loss_dense(hidden) - 1))
        return hidden, loss


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(x_spec)
def loss(x):
    hidden, loss = model(x)
    tf.debugging.assert_same_float_dtype([x, hidden])
    return loss


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        hidden, loss = model(x)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)


for _ in range(3):
    train_step(np.eye(2))
    print(loss(np.eye(2)).numpy())
