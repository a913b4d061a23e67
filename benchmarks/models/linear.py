import numpy as np
import tensorflow as tf

features = np.random.rand(64, 8).astype(np.float32)
targets = features.sum(axis=1, keepdims=True)

x = tf.placeholder(tf.float32, [None, 8])
y = tf.placeholder(tf.float32, [None, 1])
weights = tf.Variable(tf.zeros([8, 1]))
bias = tf.Variable(0.0)
loss = tf.reduce_mean(tf.square(tf.matmul(x, weights) + bias - y))
train = tf.train.GradientDescentOptimizer(0.001).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        _, value = sess.run([train, loss], {x: features, y: targets})
        print(value)
