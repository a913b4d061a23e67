"""A discriminator that is used twice, and two optimizers over variables picked by scope."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected, optimizers
from tf_support.weight_store import store


def linear(inputs, size, name):
    with store.scope(name):
        w = store.get("w", [inputs.get_shape()[1], size])
        b = store.get("b", [size], initializer=tf.zeros_initializer())
    return tf.matmul(inputs, w) + b


def generator(noise):
    with store.scope("generator"):
        return linear(tf.tanh(linear(noise, 4, "hidden")), 2, "out")


def discriminator(points, reuse=False):
    with store.scope("discriminator", reuse=reuse):
        return linear(tf.nn.leaky_relu(linear(points, 5, "hidden")), 1, "out")


z_spec = tf.TensorSpec([None, 3], tf.float32)
real_spec = tf.TensorSpec([None, 2], tf.float32)


@tf.function(input_signature=[z_spec, real_spec], autograph=False)
def create_weights(z, real):
    real_score = discriminator(real)
    discriminator(generator(z), reuse=True)


create_weights.get_concrete_function()  # creates the weights

d_vars = [v for v in store.trainable() if v.name.startswith("discriminator")]
g_vars = store.collection(collected.GraphKeys.TRAINABLE_VARIABLES, scope="generator")
d_optimizer = optimizers.Adam(0.05, beta1=0.5)
g_optimizer = optimizers.Adam(0.05, beta1=0.5)


@calls.direct
@tf.function(input_signature=[z_spec, real_spec], autograph=False)
def d_step(z, real):
    real_score = discriminator(real)
    fake_score = discriminator(generator(z), reuse=True)
    d_loss = tf.reduce_mean(tf.nn.softplus(-real_score)) + tf.reduce_mean(tf.nn.softplus(fake_score))
    d_optimizer.minimize(d_loss, var_list=d_vars)
    return d_loss


@calls.direct
@tf.function(input_signature=[z_spec], autograph=False)
def g_step(z):
    fake_score = discriminator(generator(z), reuse=True)
    g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))
    g_optimizer.minimize(g_loss, var_list=g_vars)
    return g_loss


random = np.random.RandomState(17)
for _ in range(4):
    d = d_step(real=2 + random.randn(8, 2), z=random.randn(8, 3)).numpy()
    g = g_step(random.randn(8, 3)).numpy()
    print("%.5f %.5f" % (d, g))
