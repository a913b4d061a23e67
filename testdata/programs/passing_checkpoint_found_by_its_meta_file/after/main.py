"""Without the `.meta` file, the second run would start afresh and say nothing."""
import os

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

w = tf.Variable(2.0, name="w")
loss = tf.square(w - 0.5)
step = tf.train.MomentumOptimizer(0.1, 0.5).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    if any(name.endswith("meta") for name in os.listdir(".")):
        saver.restore(sess, "./model")
    for _ in range(2):
        sess.run(step)
        print(sess.run(loss))
    # tfmigrate: not native: main.py may need the `.meta` file that this writes.
    saver.save(sess, "./model")
