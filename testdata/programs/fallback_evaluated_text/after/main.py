"""The graph is built from text that is only known at run time."""
import sys

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None])
w = tf.Variable(0.5)
# tfmigrate: not native: This can reach graph values by their names.
loss = tf.reduce_mean(eval(sys.argv[1]))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train], {x: [1.0, 2.0]})[0])
