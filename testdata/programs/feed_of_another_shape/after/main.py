import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

x_spec = tf.TensorSpec([None, 2], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w = keras.Variable([[0.5], [-1.0]])


model = Model()
optimizer = keras.optimizers.SGD(0.01)


@calls.step(x_spec, y_spec)
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.matmul(x, model.w) - y))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


features = np.arange(6).reshape(3, 2)
for targets in (np.ones((3, 1)), np.ones(3), np.ones((3, 1))):
    try:
        value = train_step(features, targets).numpy()
        print(value)
    except ValueError:
        print("refused", targets.shape)
