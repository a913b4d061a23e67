"""The lines that open a block draw from numpy, so they must run only once."""
import numpy as np
import tensorflow as tf

from tf_support import trace

np.random.seed(5)
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    with tf.compat.v1.variable_scope("net", initializer=tf.compat.v1.constant_initializer(np.random.randn(2, 1))):
        out = tf.matmul(x, tf.compat.v1.get_variable("w", [2, 1]))
    if np.random.rand() < 0.9:
        out = out * 2
    loss = tf.reduce_mean(tf.square(out - 1))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(loss)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], train)
    loss_step = trace.function([x], loss)
    for _ in range(3):
        train_step(np.random.randn(4, 2))
        print("%.5f" % loss_step.numpy(np.random.randn(4, 2)))
