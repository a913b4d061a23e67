"""Layer objects are made and applied in lines that two runs need."""
import numpy as np
import tensorflow as tf

from tf_support import calls, layers, optimizers
from tf_support.weight_store import store


class Scale(object):
    def __init__(self):
        self.gain = store.new(0.5)

    def __call__(self, inputs):
        return self.gain * inputs


x_spec = tf.TensorSpec([None, 2], tf.float32)
scale = Scale()
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def compute_out(x):
    return layers.Dense(1)(scale(x))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def error(x):
    out = compute_out(x)
    return tf.reduce_mean(tf.abs(out - 1))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    out = compute_out(x)
    optimizer.minimize(tf.reduce_mean(tf.square(out - 1)))


error.get_concrete_function()  # creates the weights

for _ in range(3):
    train_step(np.ones([2, 2]))
    print("%.5f" % error(np.ones([2, 2])).numpy())
