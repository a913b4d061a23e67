import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, own_distributions


class Ramp(own_distributions.Distribution):
    def __init__(self, width):
        self._width = width
        super(Ramp, self).__init__(tf.float32, own_distributions.FULLY_REPARAMETERIZED, False, True)

    def _sample_n(self, n, seed=None):
        return self._width * tf.sqrt(tf.random.uniform(tf.concat([[n], tf.shape(self._width)], 0)))

    def _log_prob(self, value):
        return tf.math.log(2 * value / self._width**2)


x_spec = tf.TensorSpec([None, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.ramp = keras.layers.Dense(1)


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(x_spec)
def train_step(x):
    with tf.GradientTape() as tape:
        ramp = Ramp(tf.nn.softplus(model.ramp(x)) + 1)
        drawn = ramp.sample()
        loss = tf.reduce_mean(tf.square(drawn - 2)) - 0.1 * tf.reduce_mean(ramp.log_prob(0.5))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


for _ in range(3):
    print(train_step(np.eye(2)).numpy())
