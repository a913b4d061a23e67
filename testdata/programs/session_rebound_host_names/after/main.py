"""Host names that the graph has read are bound again before it runs."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

scale = 2.0
batch_size = 4
offsets = np.array([1.0, 2.0], np.float32)

x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([0.5, -0.25])


model = Model()
optimizer = keras.optimizers.SGD(0.02)


@calls.step(x_spec, pinned=True)
def loss(x):
    return tf.reduce_sum(tf.square(scale * x * model.w - offsets)) / batch_size


@calls.step(x_spec, pinned=True)
def train_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(scale * x * model.w - offsets)) / batch_size
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return model.w


loss.get_concrete_function()  # traced now, before what it reads can change
train_step.get_concrete_function()  # traced now, before what it reads can change

scale = 100.0
offsets[0] = -50.0
for batch_size in (2, 3, 5):
    w_value = train_step(np.ones((batch_size, 2))).numpy()
    print(batch_size, w_value, "%.5f" % loss(np.ones((batch_size, 2))).numpy())
print(scale, offsets)
