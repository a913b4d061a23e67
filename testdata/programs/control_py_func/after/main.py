"""A Python function in the graph runs only when it is fetched, and passes no gradient."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls as tf_calls, old_numpy

calls = []


def ranks(values):
    calls.append(len(values))
    return old_numpy.argsort(old_numpy.argsort(values)).astype(np.float32)


x_spec = tf.TensorSpec([3], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([0.3, -0.2, 0.1])


model = Model()
optimizer = keras.optimizers.SGD(0.05)


@tf_calls.step(x_spec)
def scores(x):
    return model.w * x


@tf_calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        scores = model.w * x
        loss = tf.reduce_sum(tf.square(scores - tf.numpy_function(ranks, [scores], tf.float32)))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for _ in range(3):
    print("%.5f" % train_step([1, 2, 3]).numpy(), scores([1, 1, 1]).numpy())
print(calls)
