"""An explicit graph, a seed and session options."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers

for gpu in tf.config.list_physical_devices("GPU"):
    tf.config.experimental.set_memory_growth(gpu, True)

data = np.random.RandomState(4).randn(10, 3).astype(np.float32)

tf.random.set_seed(7)
x_spec = tf.TensorSpec([10, 3], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.code = keras.Variable(tf.random.uniform([3, 2], -1.0, 1.0))


model = Model()
optimizer = optimizers.Adagrad(0.2)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        rebuilt = tf.matmul(tf.matmul(x, model.code), model.code, transpose_b=True)
        error = tf.reduce_mean(tf.math.squared_difference(rebuilt, x))
    optimizer.apply(tape.gradient(error, model.trainable_variables), model.trainable_variables)
    return error

for step in range(5):
    print("%.5f" % train_step(data).numpy())
