"""Fits a line to noisy points."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

random = np.random.RandomState(0)
hours = random.rand(20)
scores = 3 * hours + 1 + 0.1 * random.randn(20)

x_spec = tf.TensorSpec([None], tf.float32)
y_spec = tf.TensorSpec([None], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.slope = keras.Variable(tf.random.normal([1]), name="slope")
        self.offset = keras.Variable(0.0, name="offset")


model = Model()

optimizer = keras.optimizers.SGD(0.3)


@calls.step(x_spec)
def prediction(x):
    return model.slope * x + model.offset


@calls.step(x_spec, y_spec)
def train_step(x, y):
    with tf.GradientTape() as tape:
        prediction = model.slope * x + model.offset
        loss = tf.reduce_mean(tf.square(prediction - y))  # mean squared error
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for step in range(6):
    current = train_step(hours, scores).numpy()
    print("step %d loss %.5f" % (step, current))
print("slope", model.slope.numpy(), "offset", model.offset.numpy())
print(prediction([0, 1]).numpy())
