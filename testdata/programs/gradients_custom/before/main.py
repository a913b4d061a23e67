"""Rounds on the way forward, and passes a scaled gradient back."""
import tensorflow as tf


@tf.custom_gradient
def rounded(values):
    def gradient(upstream):
        return 0.5 * upstream

    return tf.round(values), gradient


goal = tf.placeholder(tf.float32, [3])
levels = tf.Variable([0.2, 1.3, -0.8])
loss = tf.reduce_sum(tf.square(rounded(levels) - goal))
train = tf.train.GradientDescentOptimizer(0.21).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        sess.run(train, {goal: [2, -1, 0]})
        print(sess.run(levels))
