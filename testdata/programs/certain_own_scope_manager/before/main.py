import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import contextlib
@contextlib.contextmanager
def scope(name):
    with tf.variable_scope(name, reuse=tf.AUTO_REUSE):
        yield
x = tf.placeholder(tf.float32, [None, 2])
with scope('a'):
    p = tf.layers.dense(x, 1, name='f')
with scope('a'):
    q = tf.layers.dense(x * 2, 1, name='f')
train = tf.train.GradientDescentOptimizer(.1).minimize(tf.reduce_mean((p - 1) ** 2))
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: X})
print(sess.run(q, {x: X}).sum())
