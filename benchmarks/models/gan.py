import numpy as np
import tensorflow as tf

samples = np.random.rand(64, 784).astype(np.float32)


def generator(noise):
    with tf.variable_scope("generator"):
        return tf.layers.dense(tf.layers.dense(noise, 128, tf.nn.relu), 784, tf.sigmoid)


def discriminator(images, reuse):
    with tf.variable_scope("discriminator", reuse=reuse):
        return tf.layers.dense(tf.layers.dense(images, 128, tf.nn.relu, name="hidden"), 1, name="score")


real = tf.placeholder(tf.float32, [None, 784])
z = tf.placeholder(tf.float32, [None, 32])
real_score = discriminator(real, reuse=False)
fake_score = discriminator(generator(z), reuse=True)
d_loss = tf.reduce_mean(tf.nn.softplus(-real_score) + tf.nn.softplus(fake_score))
g_loss = tf.reduce_mean(tf.nn.softplus(-fake_score))
d_train = tf.train.AdamOptimizer(1e-4).minimize(d_loss, var_list=tf.trainable_variables("discriminator"))
g_train = tf.train.AdamOptimizer(1e-4).minimize(g_loss, var_list=tf.trainable_variables("generator"))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    while True:
        noise = np.random.rand(64, 32)
        _, d_value = sess.run([d_train, d_loss], {real: samples, z: noise})
        _, g_value = sess.run([g_train, g_loss], {z: noise})
        print(d_value, g_value)
