"""The lines that open a block draw from numpy, so they must run only once."""
import numpy as np
import tensorflow as tf

np.random.seed(5)
x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("net", initializer=tf.constant_initializer(np.random.randn(2, 1))):
    out = tf.matmul(x, tf.get_variable("w", [2, 1]))
if np.random.rand() < 0.9:
    out = out * 2
loss = tf.reduce_mean(tf.square(out - 1))
train = tf.train.GradientDescentOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: np.random.randn(4, 2)})
        print("%.5f" % sess.run(loss, {x: np.random.randn(4, 2)}))
