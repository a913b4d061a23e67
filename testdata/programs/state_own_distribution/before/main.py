import numpy as np
import tensorflow as tf


class Ramp(tf.distributions.Distribution):
    def __init__(self, width):
        self._width = width
        super(Ramp, self).__init__(tf.float32, tf.distributions.FULLY_REPARAMETERIZED, False, True)

    def _sample_n(self, n, seed=None):
        return self._width * tf.sqrt(tf.random_uniform(tf.concat([[n], tf.shape(self._width)], 0)))

    def _log_prob(self, value):
        return tf.log(2 * value / self._width**2)


x = tf.placeholder(tf.float32, [None, 2])
ramp = Ramp(tf.nn.softplus(tf.layers.dense(x, 1)) + 1)
drawn = ramp.sample()
loss = tf.reduce_mean(tf.square(drawn - 2)) - 0.1 * tf.reduce_mean(ramp.log_prob(0.5))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([train, loss], {x: np.eye(2)})[1])
