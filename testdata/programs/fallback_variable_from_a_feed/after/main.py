"""Starts a variable from something computed of a value that its initializer is fed."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
# tfmigrate: not native: This variable starts from a value that is fed.
table = tf.Variable(x * 2, trainable=False)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer(), {x: [1.0, 2.5]})
    print(sess.run(table))
