# -*- coding: utf-8 -*-
import logging

import tensorflow as tf  # both
import numpy as np

logger = tf.get_logger().getChild(__name__)
größe = "ü"; x = tf.math.log(float(2))
y = f"{tf.math.log(x):>{tf.cast(3, dtype=tf.int32)}} {logging.INFO} {'é'} {(-np.inf)}"
a, b = tf.cast(x, dtype=tf.float32), \
    tf.cast(y, dtype=tf.int32)


class Model(tf.train.Checkpoint):
	def call(self, x, rate=tf.math.log(2.0), *, cast=lambda x, name=None: tf.cast(x, tf.float32, name)):
		yield tf.nn.dropout(x,  # keep most
			rate=0.1), tf.math.ceil(x)
		z = x[tf.cast(x, dtype=tf.int32):tf.cast(y, dtype=tf.int32), 0]
		return (tf.math.rsqrt(z)) ** -tf.divide(x, 2.0)


with tf.name_scope("a"), tf.io.gfile.GFile("f") as file: logger.info(
    "%s", file)
