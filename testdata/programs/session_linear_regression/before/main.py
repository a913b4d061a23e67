"""Fits a line to noisy points."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(0)
hours = random.rand(20)
scores = 3 * hours + 1 + 0.1 * random.randn(20)

x = tf.placeholder(tf.float32, [None])
y = tf.placeholder(tf.float32, [None])
slope = tf.Variable(tf.random_normal([1]), name="slope")
offset = tf.Variable(0.0, name="offset")

prediction = slope * x + offset
loss = tf.reduce_mean(tf.square(prediction - y))  # mean squared error
train_op = tf.train.GradientDescentOptimizer(0.3).minimize(loss)

init = tf.global_variables_initializer()
with tf.Session() as sess:
    sess.run(init)
    for step in range(6):
        _, current = sess.run([train_op, loss], feed_dict={x: hours, y: scores})
        print("step %d loss %.5f" % (step, current))
    print("slope", sess.run(slope), "offset", sess.run(offset))
    print(sess.run(prediction, {x: [0, 1]}))
