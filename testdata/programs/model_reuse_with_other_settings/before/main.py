"""Reuse shares the weights alone: the second call has another activation, and a scale that has changed."""
import tensorflow as tf


def block(x, activation, scale, reuse):
    with tf.variable_scope("block", reuse=reuse):
        return scale * tf.layers.dense(x, 2, activation)


x = tf.placeholder(tf.float32, [None, 2])
scale = 1.0
first = block(x, tf.tanh, scale, False)
scale = 3.0
second = block(x, tf.sigmoid, scale, True)
loss = tf.reduce_mean(tf.square(first + second - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: [[1.0, 2.0]]})[1])
