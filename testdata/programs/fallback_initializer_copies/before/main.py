"""Initializing a variable again copies the present value of another."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
copy = tf.Variable(gain.initialized_value())
double = gain.assign(gain * 2)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(double)
    sess.run(copy.initializer)
    print(sess.run(copy))
