import numpy as np
import tensorflow as tf

np.random.seed(2)
x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("net"):
    hidden = tf.layers.dense(x, 2, kernel_initializer=tf.ones_initializer()) + np.random.rand(2)
    data = np.random.rand(3, 2)
    out = hidden * np.random.rand()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print("%.4f" % sess.run(out, {x: data}).sum(), "%.4f" % sess.run(hidden, {x: data}).sum())
