"""Differentiates with respect to constants, through ops that depend on nothing else."""
import tensorflow as tf

points = tf.constant([0.5, 1.0, 1.5])
gain = tf.Variable(2.0)
squares = tf.square(points)
energy = tf.reduce_sum(gain * (points + squares) ** 2)
force = tf.gradients(energy, points)[0]

grid = tf.linspace(0.0, 1.0, 3)
curve = tf.reduce_sum(tf.sin(grid) * grid)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(force))
    print(sess.run(tf.gradients(curve, grid))[0])
    print(sess.run(tf.hessians(curve, grid))[0])
