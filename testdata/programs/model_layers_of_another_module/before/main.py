import tempfile

import numpy as np
import tensorflow as tf

from blocks import tower

x = tf.placeholder(tf.float32, [None, 3])
keep = tf.placeholder(tf.float32, [])
loss = tf.reduce_mean(tf.square(tower(x, 4, keep) - 1)) + tf.losses.get_regularization_loss()
step = tf.train.get_or_create_global_step()
with tf.name_scope("train"):
    train = tf.train.AdamOptimizer(0.05).minimize(loss, global_step=step)
for variable in tf.trainable_variables():
    tf.summary.histogram(variable.name, variable)
merged = tf.summary.merge_all()
saver = tf.train.Saver()
feed = {x: np.arange(6.0).reshape(2, 3) / 6, keep: 1.0}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], feed)[1])
    print(sorted(value.tag for value in tf.Summary.FromString(sess.run(merged)).value))
    path = saver.save(sess, tempfile.mkdtemp() + "/model", global_step=step)
    print(tf.train.list_variables(path))
    sess.run(train, feed)
    saver.restore(sess, path)
    print("%.5f" % sess.run(loss, feed), sess.run(step))
