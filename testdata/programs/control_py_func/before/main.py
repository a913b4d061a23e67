"""A Python function in the graph runs only when it is fetched, and passes no gradient."""
import numpy as np
import tensorflow as tf

calls = []


def ranks(values):
    calls.append(len(values))
    return np.argsort(np.argsort(values)).astype(np.float32)


x = tf.placeholder(tf.float32, [3])
w = tf.Variable([0.3, -0.2, 0.1])
scores = w * x
loss = tf.reduce_sum(tf.square(scores - tf.py_func(ranks, [scores], tf.float32)))
train = tf.train.GradientDescentOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train], {x: [1, 2, 3]})[0], sess.run(scores, {x: [1, 1, 1]}))
print(calls)
