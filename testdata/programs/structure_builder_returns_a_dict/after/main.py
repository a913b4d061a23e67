"""A function builds the graph and returns its parts, and another runs them."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, losses


class Model(keras.Model):
    def __init__(self, width):
        super().__init__()
        self.hidden = keras.layers.Dense(width, tf.tanh)
        self.guess = keras.layers.Dense(1)


def build(width):
    x_spec = tf.TensorSpec([None, 3], tf.float32)
    y_spec = tf.TensorSpec([None, 1], tf.float32)

    model = Model(width)
    optimizer = keras.optimizers.Adam(0.05, epsilon=1e-8)

    def compute_guess(x):
        hidden = model.hidden(x)
        return model.guess(hidden)

    @calls.step(x_spec, y_spec)
    def worst(x, y):
        guess = compute_guess(x)
        return tf.reduce_max(tf.abs(guess - y))

    @calls.step(x_spec, y_spec)
    def train_step(x, y):
        with tf.GradientTape() as tape:
            guess = compute_guess(x)
            loss = losses.mean_squared_error(y, guess)
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return loss

    return dict(x=x_spec, y=y_spec, loss=None, worst=None,
                train=None), train_step, worst


def fit(ops, data, train_step):
    for _ in range(3):
        loss = train_step(data, data[:, :1]).numpy()
        print("%.5f" % loss)


def main():
    data = np.random.RandomState(31).randn(8, 3)
    ops, train_step, worst = build(4)
    fit(ops, data, train_step=train_step)
    print("%.5f" % worst(data, data[:, :1]).numpy())


main()
