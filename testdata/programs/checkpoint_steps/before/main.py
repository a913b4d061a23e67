"""Keeps the last two checkpoints, and goes back to one of them."""
import glob
import os

import tensorflow as tf

weight = tf.Variable([4.0, -3.0], name="weight")
loss = tf.reduce_sum(tf.square(weight))
train = tf.train.AdamOptimizer(0.5).minimize(loss)
saver = tf.train.Saver(max_to_keep=2)

os.mkdir("saved")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print("%.5f" % sess.run([loss, train])[0])
        print(saver.save(sess, "saved/model", global_step=step))
    print(sorted(glob.glob("saved/*.index")), tf.train.latest_checkpoint("saved"))
    # Adam's moments come back too, so the last loss repeats.
    saver.restore(sess, "saved/model-2")
    for step in range(2):
        print("%.5f" % sess.run([loss, train])[0])
