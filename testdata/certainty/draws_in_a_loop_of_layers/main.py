import numpy as np
import tensorflow as tf

np.random.seed(0)


def dense(inputs, size):
    w = tf.Variable(np.random.randn(size, size), dtype=tf.float32)
    return tf.matmul(inputs, w)


def shift(inputs, size):
    b = tf.Variable(np.random.randn(size), dtype=tf.float32)
    return tf.tanh(inputs + b)


x = tf.placeholder(tf.float32, [None, 2])
h = x
for _ in range(int("3")):
    h = dense(h, 2)
    h = shift(h, 2)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print("%.4f" % sess.run(h, {x: [[1.0, 2.0]]}).sum())
