import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import contextlib
@contextlib.contextmanager
def scope(name):
    with tf.compat.v1.variable_scope(name, reuse=tf.compat.v1.AUTO_REUSE):
        yield
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    with scope('a'):
        p = tf.compat.v1.layers.dense(x, 1, name='f')
    with scope('a'):
        q = tf.compat.v1.layers.dense(x * 2, 1, name='f')
    train = tf.compat.v1.train.GradientDescentOptimizer(.1).minimize(tf.reduce_mean((p - 1) ** 2))
weights = trace.Weights()
trace.initialize()
train_step = trace.function([x], train)
train_step(X)
q_step = trace.function([x], q)
print(q_step.numpy(X).sum())
