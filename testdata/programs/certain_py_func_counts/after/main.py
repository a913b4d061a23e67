import numpy as np
import tensorflow as tf

from tf_support import trace

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
calls = []
def note(v):
    calls.append(1)
    return v
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.Variable(1.)
    loss = tf.reduce_mean(x * w) + tf.compat.v1.py_func(note, [tf.reduce_sum(x)], tf.float32)
    train = tf.compat.v1.train.GradientDescentOptimizer(.1).minimize(loss)
weights = trace.Weights()
trace.initialize()
train_step = trace.function([x], train)
train_step(X)
loss_step = trace.function([x], loss)
print(len(calls), loss_step.numpy(X), len(calls))
