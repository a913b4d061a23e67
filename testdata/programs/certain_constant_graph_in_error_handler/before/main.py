import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
x = tf.placeholder(tf.float32, [2, 2])
inv = tf.matrix_inverse(x)
bad = tf.matrix_inverse(tf.zeros([2, 2]))
sess = tf.Session()
print(sess.run(inv, {x: X[:2]}).sum())
try:
    sess.run(bad)
except tf.errors.InvalidArgumentError:
    print('singular')
