"""A function builds the graph and returns its parts, and another runs them."""
import numpy as np
import tensorflow as tf


def build(width):
    x = tf.placeholder(tf.float32, [None, 3])
    y = tf.placeholder(tf.float32, [None, 1])
    hidden = tf.layers.dense(x, width, tf.tanh)
    guess = tf.layers.dense(hidden, 1)
    loss = tf.losses.mean_squared_error(y, guess)
    return dict(x=x, y=y, loss=loss, worst=tf.reduce_max(tf.abs(guess - y)),
                train=tf.train.AdamOptimizer(0.05).minimize(loss))


def fit(sess, ops, data):
    for _ in range(3):
        _, loss = sess.run([ops["train"], ops["loss"]], {ops["x"]: data, ops["y"]: data[:, :1]})
        print("%.5f" % loss)


def main():
    data = np.random.RandomState(31).randn(8, 3)
    ops = build(4)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        fit(sess, ops, data)
        print("%.5f" % sess.run(ops["worst"], {ops["x"]: data, ops["y"]: data[:, :1]}))


main()
