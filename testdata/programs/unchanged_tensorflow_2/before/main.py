"""Code that already runs eagerly, on either version."""
import tensorflow as tf


@tf.function
def softened(values):
    return tf.nn.softmax(values / 2.0)


if tf.executing_eagerly():
    assert softened(tf.constant([1.0, 1.0])).numpy()[0] == 0.5
print(tf.TensorShape([2, 3]).as_list(), tf.float32.size)
