import numpy as np
import tensorflow as tf

from tf_support import trace

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
with trace.recording():
    x = trace.input(tf.float32, [])
    w = tf.Variable(1.)
    loss = tf.debugging.check_numerics(w * 2 + tf.math.log(x), 'bad')
    train = tf.compat.v1.train.GradientDescentOptimizer(.1).minimize(loss)
weights = trace.Weights()
trace.initialize()
train_step = trace.function([x], train)
train_step(-1.)
print(trace.evaluate(w))
