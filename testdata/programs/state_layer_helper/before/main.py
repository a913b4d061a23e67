"""A helper creates weights and computes, once for each layer."""
import numpy as np
import tensorflow as tf


def add_layer(inputs, n_in, n_out, activation=None):
    weights = tf.Variable(tf.random_normal([n_in, n_out], stddev=0.5))
    # A small positive bias keeps the units alive.
    bias = tf.Variable(tf.zeros([1, n_out]) + 0.1)
    outputs = tf.matmul(inputs, weights) + bias
    return outputs if activation is None else activation(outputs)


grid = np.linspace(-1, 1, 15)[:, np.newaxis]
xs = tf.placeholder(tf.float32, [None, 1])
ys = tf.placeholder(tf.float32, [None, 1])
hidden = add_layer(xs, 1, 6, activation=tf.nn.relu)
prediction = add_layer(hidden, 6, 1)
loss = tf.reduce_mean(tf.reduce_sum(tf.square(ys - prediction), reduction_indices=[1]))
train_step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())
for i in range(6):
    sess.run(train_step, feed_dict={xs: grid, ys: grid ** 2})
    if i % 2 == 0:
        print(sess.run(loss, feed_dict={xs: grid, ys: grid ** 2}))
