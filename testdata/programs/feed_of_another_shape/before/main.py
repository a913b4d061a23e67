import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
y = tf.placeholder(tf.float32, [None, 1])
w = tf.Variable([[0.5], [-1.0]])
loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - y))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)

features = np.arange(6).reshape(3, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for targets in (np.ones((3, 1)), np.ones(3), np.ones((3, 1))):
        try:
            _, value = sess.run([train, loss], {x: features, y: targets})
            print(value)
        except ValueError:
            print("refused", targets.shape)
