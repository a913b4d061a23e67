import numpy as np
import tensorflow as tf

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
class Config:
    def __init__(self):
        self.gain = 2.
    def update(self, d):
        for k, v in d.items():
            setattr(self, k, v)
c = Config()
x = tf.placeholder(tf.float32, [None, 2])
out = tf.reduce_sum(x) * c.gain
c.update({'gain': 7.})
print(tf.Session().run(out, {x: X}))
