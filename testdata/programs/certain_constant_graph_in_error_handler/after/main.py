import numpy as np
import tensorflow as tf

from tf_support import trace

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
with trace.recording():
    x = trace.input(tf.float32, [2, 2])
    inv = tf.linalg.inv(x)
    bad = tf.linalg.inv(tf.zeros([2, 2]))
weights = trace.Weights()
inv_step = trace.function([x], inv)
print(inv_step.numpy(X[:2]).sum())
try:
    trace.evaluate(bad)
except tf.errors.InvalidArgumentError:
    print('singular')
