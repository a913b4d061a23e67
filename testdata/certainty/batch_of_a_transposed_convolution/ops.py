import numpy as np
import tensorflow as tf


def param(name, shape):
    return tf.get_variable(name, shape, initializer=tf.constant_initializer(np.random.normal(0, .3, shape)))


def lrelu(x, leak=0.2):
    return tf.maximum(x, leak * x)


def conv2d(x, dim, name):
    with tf.variable_scope(name):
        return tf.nn.conv2d(x, param('w', [3, 3, x.get_shape()[-1].value, dim]), [1, 2, 2, 1], 'SAME')


def deconv2d(x, shape, name):
    with tf.variable_scope(name):
        return tf.nn.conv2d_transpose(x, param('w', [3, 3, shape[-1], x.get_shape()[-1].value]), shape, [1, 2, 2, 1])


def linear(x, n, scope=None):
    with tf.variable_scope(scope or "Linear"):
        return tf.matmul(x, param("Matrix", [x.get_shape().as_list()[1], n]))
