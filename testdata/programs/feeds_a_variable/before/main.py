import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[1.0], [2.0]])
loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
data = np.array([[1.0, 0.5], [-0.5, 0.25]])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    history = []
    for _ in range(3):
        sess.run(train, {x: data})
        history.append(sess.run(w))
    for earlier in history[:2]:
        print(sess.run(loss, {x: data, w: earlier}))
    print(sess.run(loss, {x: data}))
