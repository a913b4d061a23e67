"""Builds and trains a fresh graph for each learning rate."""
import numpy as np
import tensorflow as tf

FEATURES = np.random.RandomState(5).randn(16, 3)
TARGETS = FEATURES.dot([[1.0], [-2.0], [0.5]])


def final_loss(rate):
    tf.reset_default_graph()
    x = tf.placeholder(tf.float32, [None, 3])
    weights = tf.get_variable("weights", [3, 1], initializer=tf.zeros_initializer())
    loss = tf.reduce_mean(tf.square(tf.matmul(x, weights) - TARGETS))
    step = tf.train.MomentumOptimizer(rate, 0.5).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(4):
            sess.run(step, {x: FEATURES})
        return sess.run(loss, {x: FEATURES})


for rate in (0.01, 0.1):
    print(rate, "%.5f" % final_loss(rate))
