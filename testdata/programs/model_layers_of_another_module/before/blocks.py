"""Building blocks."""
import tensorflow as tf


def linear(x, units, scope, penalty=None):
    """Takes its width from its input."""
    with tf.variable_scope(scope):
        width = x.get_shape().as_list()[-1]
        matrix = tf.get_variable("matrix", [width, units], regularizer=penalty)
        bias = tf.Variable(tf.zeros([units]), name="bias")
        return tf.matmul(x, matrix) + bias


def tower(x, units, keep):
    x = tf.nn.dropout(tf.tanh(linear(x, units, "first", tf.contrib.layers.l2_regularizer(0.1))), keep)
    return tf.contrib.layers.fully_connected(x, 1, None, weights_regularizer=tf.contrib.layers.l1_regularizer(0.01))
