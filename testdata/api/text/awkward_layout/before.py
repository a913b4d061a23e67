# -*- coding: utf-8 -*-
import tensorflow as tf; import numpy as np  # both
größe = "ü"; x = tf.log(np.float(2))
y = f"{tf.log(x):>{tf.to_int32(3)}} {tf.logging.INFO} {'é'} {np.NINF}"
a, b = tf.to_float(x), \
    tf.to_int32(y)


class Model(tf.train.Checkpoint):
	def call(self, x, rate=tf.log(2.0), *, cast=tf.to_float):
		yield tf.nn.dropout(x,  # keep most
			0.9), tf.ceil(x)
		z = x[tf.to_int32(x):tf.to_int32(y), 0]
		return (tf
			.rsqrt(z)) ** -tf.div(x, 2.0)


with tf.name_scope("a", values=[x]), tf.gfile.Open("f") as file: tf.logging.info(
    "%s", file)
