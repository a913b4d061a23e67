"""A discriminator that is used twice, and two optimizers over variables picked by scope."""
import numpy as np
import tensorflow as tf


def linear(inputs, size, name):
    with tf.variable_scope(name):
        w = tf.get_variable("w", [inputs.get_shape()[1].value, size])
        b = tf.get_variable("b", [size], initializer=tf.zeros_initializer())
    return tf.matmul(inputs, w) + b


def generator(noise):
    with tf.variable_scope("generator"):
        return linear(tf.tanh(linear(noise, 4, "hidden")), 2, "out")


def discriminator(points, reuse=False):
    with tf.variable_scope("discriminator", reuse=reuse):
        return linear(tf.nn.leaky_relu(linear(points, 5, "hidden")), 1, "out")


z = tf.placeholder(tf.float32, [None, 3])
real = tf.placeholder(tf.float32, [None, 2])
real_score = discriminator(real)
fake_score = discriminator(generator(z), reuse=True)
d_loss = tf.reduce_mean(tf.nn.softplus(-real_score)) + tf.reduce_mean(tf.nn.softplus(fake_score))
g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))

d_vars = [v for v in tf.trainable_variables() if v.name.startswith("discriminator")]
g_vars = tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, scope="generator")
d_step = tf.train.AdamOptimizer(0.05, beta1=0.5).minimize(d_loss, var_list=d_vars)
g_step = tf.train.AdamOptimizer(0.05, beta1=0.5).minimize(g_loss, var_list=g_vars)

random = np.random.RandomState(17)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        _, d = sess.run([d_step, d_loss], {real: 2 + random.randn(8, 2), z: random.randn(8, 3)})
        _, g = sess.run([g_step, g_loss], {z: random.randn(8, 3)})
        print("%.5f %.5f" % (d, g))
