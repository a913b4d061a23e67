"""Adds and multiplies with no variable at all."""
import tensorflow as tf

width = tf.constant(3.5)
height = tf.constant(2.0)
area = width * height
rotation = tf.constant([[0.0, -1.0], [1.0, 0.0]])

with tf.Session() as sess:
    print("area", sess.run(area))
    # Two quarter turns make a half turn.
    print(sess.run(tf.matmul(rotation, rotation)))
