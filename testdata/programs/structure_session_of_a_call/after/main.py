"""Reaches its Session through a call that also changes the weights."""
import tensorflow as tf
import keras
from tf_support import calls


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(0.5)

    @calls.step(tf.TensorSpec([None], tf.float32))
    def compute_outputs(self, x):
        return self.gain * x

    def with_gain(self, value):
        self.gain.assign(value)
        return self


model = Model()
with_gain_tensor = model.with_gain(1.25); outputs = model.compute_outputs([1.0, 2.0]).numpy()
print(outputs)
