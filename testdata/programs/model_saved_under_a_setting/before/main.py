"""A layer that a setting leaves out must not count in the names of later ones, nor be looked for in the table."""
import os
import sys
import tempfile

import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
h = x
if len(sys.argv) > 1:
    h = tf.layers.dense(h, 2)
out = tf.layers.dense(h, 1)
saver = tf.train.Saver()
path = tempfile.mkdtemp() + "/model"
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(os.path.exists(path + ".meta"))
    saver.save(sess, path)
    print(os.path.exists(path + ".meta"), tf.train.list_variables(path))
    print("%.5f" % sess.run(out, {x: [[1.0, 2.0]]})[0, 0])
