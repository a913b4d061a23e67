"""Softmax regression through the default session."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

random = np.random.RandomState(1)
points = random.randn(30, 4)
labels = np.eye(3)[points[:, :3].argmax(axis=1)]

x_spec = tf.TensorSpec([None, 4], tf.float32)
y__spec = tf.TensorSpec([None, 3], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.W = keras.Variable(tf.zeros([4, 3]))
        self.b = keras.Variable(tf.zeros([3]))


model = Model()
optimizer = keras.optimizers.SGD(0.5)


@calls.step(x_spec, y__spec)
def cross_entropy(x, y_):
    y = tf.nn.softmax(tf.matmul(x, model.W) + model.b)
    return -tf.reduce_mean(tf.reduce_sum(y_ * tf.math.log(y), axis=1))


@calls.step(x_spec, y__spec)
def train_step(x, y_):
    with tf.GradientTape() as tape:
        y = tf.nn.softmax(tf.matmul(x, model.W) + model.b)
        cross_entropy = -tf.reduce_mean(tf.reduce_sum(y_ * tf.math.log(y), axis=1))
    optimizer.apply(tape.gradient(cross_entropy, model.trainable_variables), model.trainable_variables)


for i in range(5):
    train_step(points, labels)
    print(i, cross_entropy(points, labels).numpy())


@calls.step(x_spec, y__spec)
def accuracy(x, y_):
    y = tf.nn.softmax(tf.matmul(x, model.W) + model.b)

    # The test is built only after training.
    return tf.reduce_mean(tf.cast(tf.equal(tf.argmax(y, 1), tf.argmax(y_, 1)), "float"))


print("accuracy", accuracy(points, labels).numpy())
print(model.b.numpy())
