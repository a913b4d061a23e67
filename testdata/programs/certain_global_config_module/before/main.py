import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import cfg
x = tf.placeholder(tf.float32, [None, 2])
out = tf.reduce_sum(x) * cfg.get('gain') + cfg.SHIFT
cfg.load({'gain': 9., 'shift': 3.})
print(tf.Session().run(out, {x: X}))
