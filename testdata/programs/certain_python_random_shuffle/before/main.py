import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import random
random.seed(3)
x = tf.placeholder(tf.float32, [None, 2])
y = tf.placeholder(tf.float32, [None, 1])
h = tf.layers.dense(x, 3, tf.nn.relu)
loss = tf.losses.mean_squared_error(y, tf.layers.dense(h, 1))
train = tf.train.AdamOptimizer(.05).minimize(loss)
order = list(range(6))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for e in range(3):
        random.shuffle(order)
        print(order, sess.run([loss, train], {x: X[order[:3]], y: Y[order[:3]]})[0])
