"""Starts a variable from a value that its initializer is fed."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
table = tf.Variable(x, trainable=False)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer(), {x: [1.0, 2.0]})
    print(sess.run(table))
