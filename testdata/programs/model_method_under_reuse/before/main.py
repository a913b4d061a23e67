"""Methods that read their object's settings make layers once, and find them again under reuse."""
import numpy as np
import tensorflow as tf


class Gan(object):
    def __init__(self, sizes, noise):
        self.sizes, self.width = sizes, 2
        self.z = tf.placeholder(tf.float32, [None, noise])
        self.real = tf.placeholder(tf.float32, [None, 2])
        fake = self.generator(self.z)
        real_score = self.critic(self.real)
        fake_score = self.critic(fake, reuse=True)
        self.d_loss = tf.reduce_mean(tf.nn.softplus(-real_score) + tf.nn.softplus(fake_score))
        self.g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))
        d_vars = [v for v in tf.trainable_variables() if v.name.startswith("critic")]
        g_vars = [v for v in tf.trainable_variables() if v.name.startswith("generator")]
        self.d_train = tf.train.RMSPropOptimizer(0.05).minimize(self.d_loss, var_list=d_vars)
        self.g_train = tf.train.RMSPropOptimizer(0.05).minimize(self.g_loss, var_list=g_vars)

    def generator(self, z):
        with tf.variable_scope("generator"):
            h = tf.layers.dense(z, self.sizes[0], tf.tanh)
            return tf.layers.dense(h, self.width)

    def critic(self, x, reuse=False):
        with tf.variable_scope("critic") as scope:
            if reuse:
                scope.reuse_variables()
            h = tf.layers.dense(x, self.sizes[1], tf.tanh, name="hidden")
            gain = tf.get_variable("gain", [self.sizes[1]], initializer=tf.constant_initializer(0.7))
            return tf.layers.dense(h * gain, 1, name="score")


gan = Gan([5, 7], 3)
z, real = np.arange(12.0).reshape(4, 3) / 12, np.arange(8.0).reshape(4, 2) / 4
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        _, d = sess.run([gan.d_train, gan.d_loss], {gan.z: z, gan.real: real})
        _, g = sess.run([gan.g_train, gan.g_loss], {gan.z: z})
        print("%.5f %.5f" % (d, g))
