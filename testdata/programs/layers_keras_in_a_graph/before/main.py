"""Keras layers, stock and the project's own, in a graph that a Session runs."""
import numpy as np
import tensorflow as tf


class Gate(tf.keras.layers.Layer):
    def __init__(self, width):
        super(Gate, self).__init__()
        self.strength = self.add_variable("strength", shape=[width], initializer=tf.ones_initializer())

    def call(self, inputs):
        return inputs * tf.sigmoid(self.strength)


x = tf.placeholder(tf.float32, [None, 2])
out = Gate(3)(tf.keras.layers.Dense(3, activation="tanh")(x))
loss = tf.reduce_mean(tf.square(out - 0.3))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
data = np.random.RandomState(46).randn(4, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: data})[1])
