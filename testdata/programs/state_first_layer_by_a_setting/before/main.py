"""A setting picks the first layer, and no variable is made outside the code that computes."""
import sys

import tensorflow as tf

with_bias = len(sys.argv) > 1
x = tf.placeholder(tf.float32, [None, 2])
if with_bias:
    hidden = tf.layers.dense(x, 3)
else:
    hidden = tf.layers.dense(x, 3, use_bias=False)
loss = tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1) - 1))
train_op = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([loss, train_op], {x: [[1.0, 2.0]]})[0])
