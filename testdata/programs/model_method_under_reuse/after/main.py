"""Methods that read their object's settings make layers once, and find them again under reuse."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, initializers, optimizers


class Gan(keras.Model):
    def __init__(self, sizes, noise):
        super().__init__()
        self.sizes, self.width = sizes, 2
        self.z_spec = tf.TensorSpec([None, noise], tf.float32)
        self.real_spec = tf.TensorSpec([None, 2], tf.float32)
        self.h = keras.layers.Dense(self.sizes[0], tf.tanh)
        self.dense = keras.layers.Dense(self.width)
        self.hidden = keras.layers.Dense(self.sizes[1], tf.tanh)
        self.gain = keras.Variable(initializers.Constant(0.7), shape=[self.sizes[1]], name="gain")
        self.score = keras.layers.Dense(1)
        self.d_optimizer = optimizers.RMSProp(0.05)
        self.g_optimizer = optimizers.RMSProp(0.05)

    def call(self, z):
        return self.generator(z)

    @calls.step(lambda self: [self.z_spec, self.real_spec])
    def d_train(self, z, real):
        with tf.GradientTape() as tape:
            fake = self(z)
            real_score = self.critic(real)
            fake_score = self.critic(fake, reuse=True)
            d_loss = tf.reduce_mean(tf.nn.softplus(-real_score) + tf.nn.softplus(fake_score))
        d_vars = [*self.hidden.trainable_variables, self.gain, *self.score.trainable_variables]
        self.d_optimizer.apply(tape.gradient(d_loss, d_vars), d_vars)
        return d_loss

    @calls.step(lambda self: [self.z_spec])
    def g_train(self, z):
        with tf.GradientTape() as tape:
            fake = self(z)
            fake_score = self.critic(fake, reuse=True)
            g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))
        g_vars = [*self.h.trainable_variables, *self.dense.trainable_variables]
        self.g_optimizer.apply(tape.gradient(g_loss, g_vars), g_vars)
        return g_loss

    def generator(self, z):
        h = self.h(z)
        return self.dense(h)

    def critic(self, x, reuse=False):
        h = self.hidden(x)
        gain = self.gain
        return self.score(h * gain)


gan = Gan([5, 7], 3)
z, real = np.arange(12.0).reshape(4, 3) / 12, np.arange(8.0).reshape(4, 2) / 4
for _ in range(3):
    d = gan.d_train(z, real).numpy()
    g = gan.g_train(z).numpy()
    print("%.5f %.5f" % (d, g))
