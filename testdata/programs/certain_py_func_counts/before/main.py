import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
calls = []
def note(v):
    calls.append(1)
    return v
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable(1.)
loss = tf.reduce_mean(x * w) + tf.py_func(note, [tf.reduce_sum(x)], tf.float32)
train = tf.train.GradientDescentOptimizer(.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: X})
print(len(calls), sess.run(loss, {x: X}), len(calls))
