"""Differentiates with respect to constants, through ops that depend on nothing else."""
import tensorflow as tf
import keras

from tf_support import calls, feeds

points = tf.constant([0.5, 1.0, 1.5])


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(2.0)


model = Model()


def compute_curve():
    grid = tf.linspace(0.0, 1.0, 3)
    curve = tf.reduce_sum(tf.sin(grid) * grid)
    return grid, curve


@calls.always_traced
@tf.function(autograph=False)
def force():
    squares = tf.square(points)
    energy = tf.reduce_sum(model.gain * (points + squares) ** 2)
    return tf.gradients(energy, points)[0]


@calls.always_traced
@tf.function(autograph=False)
def gradients_curve():
    grid, curve = compute_curve()
    return tf.gradients(curve, grid)


@calls.always_traced
@tf.function(autograph=False)
def hessians_curve():
    grid, curve = compute_curve()
    return tf.hessians(curve, grid)


print(feeds.to_numpy(force()))
print(feeds.to_numpy(gradients_curve())[0])
print(feeds.to_numpy(hessians_curve())[0])
