import numpy as np
import tensorflow as tf
from tf_support import calls

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
class Config:
    def __init__(self):
        self.gain = 2.
    def update(self, d):
        for k, v in d.items():
            setattr(self, k, v)
c = Config()
x_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.step(x_spec, pinned=True)
def out(x):
    return tf.reduce_sum(x) * c.gain


out.get_concrete_function()  # traced now, before what it reads can change

c.update({'gain': 7.})
print(out(X).numpy())
