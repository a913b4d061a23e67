"""A variational autoencoder that also draws the codes of paired points together."""
import numpy as np
import tensorflow as tf


def encode(x):
    with tf.variable_scope("encoder", reuse=tf.AUTO_REUSE):
        hidden = tf.layers.dense(x, 5, tf.tanh, name="hidden")
        return tf.layers.dense(hidden, 2, name="mean"), tf.layers.dense(hidden, 2, name="spread")


points = tf.placeholder(tf.float32, [None, 3])
others = tf.placeholder(tf.float32, [None, 3])
mean, spread = encode(points)
code = mean + tf.exp(spread) * tf.random_normal(tf.shape(mean))
output = tf.layers.dense(code, 3, name="decoder")
error = tf.reduce_sum(tf.square(output - points), axis=1)
prior = tf.reduce_sum(tf.square(mean) + tf.exp(2 * spread) - 2 * spread, axis=1)
distance = tf.sqrt(tf.reduce_sum(tf.square(mean - encode(others)[0]), axis=1) + 1e-3)
loss = tf.reduce_mean(error + 0.5 * prior + distance)
train = tf.train.AdagradOptimizer(0.1).minimize(loss)

data = np.load("data.npz")
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for step in range(6):
    rows = slice(8 * step, 8 * step + 8)
    sess.run(train, {points: data["points"][rows], others: data["others"][rows]})
print("%.1f" % sess.run(loss, {points: data["points"], others: data["others"]}))
