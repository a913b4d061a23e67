"""A discriminator that is used twice, and two optimizers over variables picked by scope."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, optimizers


class Linear(keras.layers.Layer):
    def __init__(self, size):
        super().__init__()
        self.size = size

    def build(self, inputs_shape):
        self.w = self.add_weight(shape=[inputs_shape[1], self.size], initializer="glorot_uniform")
        self.b = self.add_weight(shape=[self.size], initializer=tf.zeros_initializer())

    def call(self, inputs):
        return tf.matmul(inputs, self.w) + self.b


class Generator(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.hidden = Linear(4)
        self.out = Linear(2)

    def call(self, noise):
        return self.out(tf.tanh(self.hidden(noise)))


class Discriminator(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.hidden = Linear(5)
        self.out = Linear(1)

    def call(self, points):
        return self.out(tf.nn.leaky_relu(self.hidden(points)))


z_spec = tf.TensorSpec([None, 3], tf.float32)
real_spec = tf.TensorSpec([None, 2], tf.float32)
discriminator = Discriminator()
generator = Generator()

d_optimizer = optimizers.Adam(0.05, beta1=0.5)
g_optimizer = optimizers.Adam(0.05, beta1=0.5)


@calls.step(z_spec, real_spec)
def d_step(z, real):
    with tf.GradientTape() as tape:
        real_score = discriminator(real)
        fake_score = discriminator(generator(z))
        d_loss = tf.reduce_mean(tf.nn.softplus(-real_score)) + tf.reduce_mean(tf.nn.softplus(fake_score))
    d_vars = discriminator.trainable_variables
    d_optimizer.apply(tape.gradient(d_loss, d_vars), d_vars)
    return d_loss


@calls.step(z_spec)
def g_step(z):
    with tf.GradientTape() as tape:
        fake_score = discriminator(generator(z))
        g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))
    g_vars = generator.trainable_variables
    g_optimizer.apply(tape.gradient(g_loss, g_vars), g_vars)
    return g_loss


random = np.random.RandomState(17)
for _ in range(4):
    d = d_step(real=2 + random.randn(8, 2), z=random.randn(8, 3)).numpy()
    g = g_step(random.randn(8, 3)).numpy()
    print("%.5f %.5f" % (d, g))
