import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
class Config:
    scale = 4.
class Model:
    def __init__(self, c):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.out = tf.reduce_sum(tf.layers.dense(self.x, 1)) / c.scale
c = Config()
a = Model(c)
c.scale = 1.
b = Model(c)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(a.out, {a.x: X}), sess.run(b.out, {b.x: X}))
