"""Reaches its Session through a call that also changes the weights."""
import tensorflow as tf
import keras
from tf_support import calls


class Model(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(0.5)

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)], autograph=False)
    def compute_outputs(self, x):
        return self.gain * x

    def with_gain(self, value):
        self.gain.assign(value)
        return self


model = Model()
with_gain_tensor = model.with_gain(1.25); outputs = model.compute_outputs([1.0, 2.0]).numpy()
print(outputs)
