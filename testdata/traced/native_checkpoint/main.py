"""Resumes from `stored`, which this script wrote after tfmigrate 0.3.1 had made it native."""
import sys

import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("net"):
    w = tf.get_variable("w", initializer=[[0.5], [-0.25]])
loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1))
step = tf.train.get_or_create_global_step()
train = tf.train.AdamOptimizer(0.1).minimize(loss, step)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    if "--write" not in sys.argv:
        saver.restore(sess, "stored/model")
    for _ in range(3):
        print(sess.run([train, loss], {x: [[1.0, 2.0]]})[1], sess.run(step))
    if "--write" in sys.argv:
        saver.save(sess, "stored/model", write_meta_graph=False, write_state=False)
