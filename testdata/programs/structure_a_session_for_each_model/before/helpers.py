import tensorflow as tf

flags = tf.app.flags


def project(inputs):
    return tf.layers.dense(inputs, 1, kernel_initializer=tf.constant_initializer(0.3))
