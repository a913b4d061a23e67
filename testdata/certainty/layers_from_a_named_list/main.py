import numpy as np
import tensorflow as tf

np.random.seed(0)
ones = tf.constant_initializer(0.1)
x = tf.placeholder(tf.float32, [None, 4, 2])
sizes = np.array([3, 2])
h = x
for size in sizes:
    h = tf.layers.dense(h, size, kernel_initializer=ones)
loss = tf.reduce_mean(tf.square(h - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(3):
    print("%.4f" % sess.run([loss, train], {x: np.arange(8).reshape(1, 4, 2) / 8})[0])
