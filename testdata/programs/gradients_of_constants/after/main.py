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


@calls.step(pinned=True)
def force():
    squares = tf.square(points)
    energy = tf.reduce_sum(model.gain * (points + squares) ** 2)
    return tf.gradients(energy, points)[0]


@calls.step(pinned=True)
def gradients_curve():
    grid = tf.linspace(0.0, 1.0, 3)
    curve = tf.reduce_sum(tf.sin(grid) * grid)
    return tf.gradients(curve, grid)


@calls.step(pinned=True)
def hessians_curve():
    grid = tf.linspace(0.0, 1.0, 3)
    curve = tf.reduce_sum(tf.sin(grid) * grid)
    return tf.hessians(curve, grid)


print(feeds.to_numpy(force()))
print(feeds.to_numpy(gradients_curve())[0])
print(feeds.to_numpy(hessians_curve())[0])
