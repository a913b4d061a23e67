"""Meta-learning: the outer gradient goes through an inner gradient step."""
import numpy as np
import tensorflow as tf


def forward(inputs, weights):
    return tf.matmul(tf.tanh(tf.matmul(inputs, weights["first"])), weights["second"])


def error(inputs, slope, weights):
    return tf.reduce_mean(tf.square(forward(inputs, weights) - slope * inputs))


support = tf.placeholder(tf.float32, [None, 1])
query = tf.placeholder(tf.float32, [None, 1])
slope = tf.placeholder(tf.float32, [])
weights = {"first": tf.Variable([[0.5, -0.3]]), "second": tf.Variable([[0.2], [0.7]])}

names = sorted(weights)
gradients = tf.gradients(error(support, slope, weights), [weights[name] for name in names])
adapted = {name: weights[name] - 0.1 * gradient for name, gradient in zip(names, gradients)}
meta_loss = error(query, slope, adapted)
meta_step = tf.train.AdamOptimizer(0.05).minimize(meta_loss)

random = np.random.RandomState(21)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        task = {support: random.randn(5, 1), query: random.randn(5, 1), slope: random.uniform(1, 2)}
        print("%.5f" % sess.run([meta_step, meta_loss], task)[1])
