"""An object takes its tensors as keywords, and a loop fills an array of tensors."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds, optimizers

np.set_printoptions(legacy="1.25")


class Problem(object):
    def __init__(self, **parts):
        self.__dict__.update(parts)
        self.x_spec = tf.TensorSpec([None], tf.float32)


def sums(values, weights):
    if weights is not None:
        weights = values * weights
    steps = tf.TensorArray(tf.float32, 3)
    for index in range(3):
        steps = steps.write(index, tf.reduce_sum(values) * index)
    return steps.stack(), weights


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(1.5)


model = Model()


@calls.step()
def squared():
    return model.gain * model.gain


problem = Problem(squared=None, size=2)
optimizer = optimizers.GradientDescent(0.01)


@calls.step(problem.x_spec)
def totals_and_weighted(x):
    squared = model.gain * model.gain
    return sums(x * squared, np.ones(problem.size, np.float32))


@calls.step(problem.x_spec)
def train_step(x):
    squared = model.gain * model.gain
    totals, weighted = sums(x * squared, np.ones(problem.size, np.float32))
    optimizer.minimize(tf.reduce_sum(totals), var_list=model.trainable_variables)


for _ in range(2):
    train_step([1.0, 2.0])
    print(squared().numpy())
    print(list(feeds.to_numpy(totals_and_weighted([1.0, 2.0]))))
