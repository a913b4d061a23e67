"""Dropout that is off unless its rate is fed."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, losses

random = np.random.RandomState(3)
inputs, targets = random.randn(12, 5), random.randn(12, 1)

x_spec = tf.TensorSpec([None, 5], tf.float32)
y_spec = tf.TensorSpec([None, 1], tf.float32)
keep_prob_spec = tf.TensorSpec([], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.w1 = keras.Variable(tf.random.truncated_normal([5, 7], stddev=0.4))
        self.w2 = keras.Variable(tf.random.truncated_normal([7, 1], stddev=0.4))


model = Model()
optimizer = keras.optimizers.Adam(0.05, epsilon=1e-8)


def compute_loss(x, y, keep_prob):
    hidden = tf.nn.dropout(tf.nn.relu(tf.matmul(x, model.w1)), rate=1 - keep_prob)
    return losses.mean_squared_error(y, tf.matmul(hidden, model.w2))


@calls.step(x_spec, y_spec, keep_prob_spec)
def loss(x, y, keep_prob=1.0):
    return compute_loss(x, y, keep_prob)


@calls.step(x_spec, y_spec, keep_prob_spec)
def train_step(x, y, keep_prob=1.0):
    with tf.GradientTape() as tape:
        loss = compute_loss(x, y, keep_prob)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for epoch in range(4):
    noisy = train_step(inputs, targets, keep_prob=0.7).numpy()
    clean = loss(inputs, targets).numpy()
    print("with dropout %.5f, without %.5f" % (noisy, clean))
