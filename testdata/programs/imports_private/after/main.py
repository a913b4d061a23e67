"""Uses TensorFlow's private modules for things that have public names."""
import tensorflow as tf
import keras
from tf_support import calls

x_spec = tf.TensorSpec([2, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([[1.0], [2.0]])


model = Model()


@calls.step(x_spec)
def joined(x):
    parts = tf.nest.flatten({"product": tf.matmul(x, model.w), "plain": x})
    return tf.tanh(tf.concat(parts, 1))


print(joined([[0.1, 0.2], [0.3, -0.4]]).numpy())
