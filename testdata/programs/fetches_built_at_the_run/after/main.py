"""Builds a tensor in the middle of training, from inputs that another function made and put into an object."""
import tensorflow as tf
import keras
from absl import app, flags
from tf_support import calls


class Model(keras.Model):
    def __init__(self, x):
        super().__init__()
        self.x = x
        self.scale_spec = tf.TensorSpec([], tf.float32)
        self.gain = keras.Variable(2.0)

    def call(self, x, scale):
        return tf.reduce_mean(tf.square(self.gain * x - scale))


def spread(values):
    return tf.reduce_max(values) - tf.reduce_min(values)


def train(model, train_step):
    for batch in ([1.0, 2.5], [0.5, -0.25]):
        @calls.step(model.x)
        def spread_x(x):
            return spread(x)

        print(spread_x(batch).numpy())
        print(train_step(batch).numpy())


def main(_):
    x_spec = tf.TensorSpec([None], tf.float32)
    model = Model(x_spec)
    optimizer = keras.optimizers.SGD(0.1)

    @calls.step(x_spec, model.scale_spec)
    def train_step(x, scale=1.0):
        with tf.GradientTape() as tape:
            loss = model.call(x, scale)
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return loss

    train(model, train_step=train_step)


if __name__ == "__main__":
    app.run(main=main, flags_parser=lambda argv: flags.FLAGS(argv, known_only=True))
