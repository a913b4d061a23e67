"""Initializing a variable again copies the present value of another."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
copy = tf.Variable(gain.initialized_value())
double = gain.assign(gain * 2)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(double)
    # tfmigrate: not native: This initializes a variable from another that has changed.
    sess.run(copy.initializer)
    print(sess.run(copy))
