"""Layer objects are made and applied in lines that two runs need."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, layers, optimizers


class Scale(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(0.5)

    def __call__(self, inputs):
        return self.gain * inputs


x_spec = tf.TensorSpec([None, 2], tf.float32)
scale = Scale()


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.out_layer = layers.Dense(1)


model = Model()
optimizer = optimizers.GradientDescent(0.1)


@calls.step(x_spec)
def error(x):
    out = model.out_layer(scale(x))
    return tf.reduce_mean(tf.abs(out - 1))


@calls.step(x_spec)
def train_step(x):
    out = model.out_layer(scale(x))
    optimizer.minimize(tf.reduce_mean(tf.square(out - 1)), var_list=[*model.trainable_variables, *scale.trainable_variables])


for _ in range(3):
    train_step(np.ones([2, 2]))
    print("%.5f" % error(np.ones([2, 2])).numpy())
