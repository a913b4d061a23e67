"""A builder's local changes after the tensors that read it were made, and the builder is called twice."""
import tensorflow as tf
import keras
from tf_support import calls


class Model(keras.Model):
    def __init__(self, gain):
        super().__init__()
        self.gain = gain
        self.w = keras.Variable(2.0)
        self.shift = 1.0
        self.first_gain = self.gain
        self.first_shift = self.shift
        self.shift, gain = 10.0, gain * 2
        self.gain = gain

    @calls.step(tf.TensorSpec([], tf.float32))
    def first(self, x):
        return self.w * x * self.first_gain + self.first_shift

    @calls.step(tf.TensorSpec([], tf.float32))
    def second(self, x):
        return self.w * x * self.gain + self.shift

    def show(self):
        print(self.first(x=1.0).numpy(), self.second(x=1.0).numpy())


class Rebuilt(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable(3.0)

    def make(self, power):
        self.x_spec = tf.TensorSpec([], tf.float32)

        @calls.step(self.x_spec)
        def y(x):
            return self.w * x**power

        self.y = y

    def show(self):
        print(self.y(x=2.0).numpy())


model, rebuilt = Model(3.0), Rebuilt()
model.show()
for power in (1, 3):
    rebuilt.make(power)
    rebuilt.show()
