"""Starts a variable from a value that its initializer is fed."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
# tfmigrate: not native: This variable starts from a value that is fed.
table = tf.Variable(x, trainable=False)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer(), {x: [1.0, 2.0]})
    print(sess.run(table))
