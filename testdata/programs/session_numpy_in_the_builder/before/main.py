"""The builder draws from numpy's global generator, which the training loop goes on using."""
import numpy as np
import tensorflow as tf

np.random.seed(6)


def random_features(inputs, size):
    projection = np.random.randn(2, size).astype(np.float32)
    return tf.cos(tf.matmul(inputs, projection))


x = tf.placeholder(tf.float32, [None, 2])
y = tf.placeholder(tf.float32, [None, 1])
readout = tf.Variable(np.random.randn(6, 1) * 0.1, dtype=tf.float32)
prediction = tf.matmul(random_features(x, 6), readout)
loss = tf.reduce_mean(tf.abs(prediction - y))
train = tf.train.RMSPropOptimizer(0.05).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())
for step in range(4):
    batch = np.random.randn(8, 2)
    print("%.5f" % sess.run([loss, train], {x: batch, y: batch[:, :1] ** 2})[0])
print(sess.run(prediction, {x: [[0.0, 1.0]]}), "%.5f" % np.random.rand())
