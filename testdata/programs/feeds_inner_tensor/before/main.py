"""Decodes chosen codes by feeding the encoder's output."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 4])
code = tf.layers.dense(x, 2, tf.tanh, name="encoder")
decoded = tf.layers.dense(code, 4, name="decoder")
loss = tf.reduce_mean(tf.square(decoded - x))
train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)

data = np.random.RandomState(22).randn(8, 4)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: data})[1])
    print(sess.run(decoded, {code: [[1.0, -1.0]]}))
