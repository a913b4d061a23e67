"""One helper makes the prediction and the loss, and the prediction is fetched without labels."""
import numpy as np
import tensorflow as tf


def network(x, y):
    hidden = tf.layers.dense(x, 4, tf.tanh)
    guess = tf.layers.dense(hidden, 1)
    error = guess - y  # signed
    loss = tf.reduce_mean(tf.square(error))
    return guess, loss, tf.reduce_max(error)


x = tf.placeholder(tf.float32, [None, 2])
y = tf.placeholder(tf.float32, [None, 1])
guess, loss, overshoot = network(x, y)
train = tf.train.AdamOptimizer(0.1).minimize(loss)
data = np.random.RandomState(35).randn(5, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, overshoot], {x: data, y: data[:, :1]})[1])
    print("%.5f" % sess.run(guess, {x: data})[0, 0])
