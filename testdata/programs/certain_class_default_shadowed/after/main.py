import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
class Config:
    scale = 4.
class Model(keras.Model):
    def __init__(self, c):
        super().__init__()
        self.c = c
        self.out_dense = keras.layers.Dense(1)
        self.out.get_concrete_function()  # traced now, before what it reads can change

    @calls.step(tf.TensorSpec([None, 2], tf.float32), pinned=True)
    def out(self, x):
        return tf.reduce_sum(self.out_dense(x)) / self.c.scale
c = Config()
a = Model(c)
c.scale = 1.
b = Model(c)
print(a.out(X).numpy(), b.out(X).numpy())
