"""Trains a layer whose output is fed: TF1 still differentiates through it."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
first = tf.Variable([1.0, 2.0])
second = tf.Variable([0.5, -0.5])
hidden = tf.tanh(first * x)
loss = tf.reduce_sum(tf.square(second * hidden - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        # tfmigrate: not native: A gradient crosses the tensor of line 7, which is fed.
        sess.run(train, {x: [1.0, 1.0], hidden: [0.2, 0.4]})
        print(sess.run(first), sess.run(second))
