import numpy as np
import tensorflow as tf

import tempfile

x = tf.placeholder(tf.float32, [None, 1], name="b")
W = tf.Variable([[1.0]], name="W")
w = tf.Variable([[2.0]], name="w")
b = tf.Variable([3.0], name="b")
out = tf.matmul(x, W + w) + b
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print(sess.run(out, {x: [[1.0]]}))
path = tf.train.Saver().save(sess, tempfile.mkdtemp() + "/model")
print(sorted(name for name, _ in tf.train.list_variables(path)))
