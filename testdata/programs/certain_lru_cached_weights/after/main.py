import numpy as np
import tensorflow as tf

from tf_support import trace

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import functools
@functools.lru_cache(None)
def weight(n):
    return tf.Variable(tf.ones([n, n]))
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    loss = tf.reduce_mean(tf.matmul(tf.matmul(x, weight(2)), weight(2)) ** 2)
    train = tf.compat.v1.train.GradientDescentOptimizer(.01).minimize(loss)
    weights = trace.Weights()
    trace.initialize()
    train_step = trace.function([x], train)
    train_step(X)
    loss_step = trace.function([x], loss)
    print(loss_step.numpy(X), len(tf.compat.v1.trainable_variables()))
