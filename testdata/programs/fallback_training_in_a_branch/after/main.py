"""Trains under a switch, on a loss that was computed outside the branch."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
go = tf.placeholder(tf.bool, [])
# tfmigrate: not native: This takes a gradient inside control flow, of what was computed outside
# it.
train = tf.cond(go, lambda: tf.train.GradientDescentOptimizer(0.1).minimize(loss), tf.no_op)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, {x: [1.0, 2.0], go: True})
    print(sess.run(gain))
