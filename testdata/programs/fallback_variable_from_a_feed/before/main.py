"""Starts a variable from something computed of a value that its initializer is fed."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
table = tf.Variable(x * 2, trainable=False)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer(), {x: [1.0, 2.5]})
    print(sess.run(table))
