"""Adds and multiplies with no variable at all."""
import tensorflow as tf

width = tf.constant(3.5)
height = tf.constant(2.0)
area = width * height
rotation = tf.constant([[0.0, -1.0], [1.0, 0.0]])

print("area", area.numpy())
# Two quarter turns make a half turn.
print(tf.matmul(rotation, rotation).numpy())
