import tensorflow as tf

from tf_support import stand_ins

stand_ins.for_layers()

flags = tf.compat.v1.app.flags


def project(inputs):
    return tf.compat.v1.layers.dense(inputs, 1, kernel_initializer=tf.compat.v1.constant_initializer(0.3))
