import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import functools
@functools.lru_cache(None)
def weight(n):
    return tf.Variable(tf.ones([n, n]))
x = tf.placeholder(tf.float32, [None, 2])
loss = tf.reduce_mean(tf.matmul(tf.matmul(x, weight(2)), weight(2)) ** 2)
train = tf.train.GradientDescentOptimizer(.01).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: X})
print(sess.run(loss, {x: X}), len(tf.trainable_variables()))
