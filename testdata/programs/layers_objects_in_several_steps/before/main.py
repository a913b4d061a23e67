"""Layer objects are made and applied in lines that two runs need."""
import numpy as np
import tensorflow as tf


class Scale(object):
    def __init__(self):
        self.gain = tf.Variable(0.5)

    def __call__(self, inputs):
        return self.gain * inputs


x = tf.placeholder(tf.float32, [None, 2])
scale = Scale()
out = tf.layers.Dense(1)(scale(x))
error = tf.reduce_mean(tf.abs(out - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(tf.square(out - 1)))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: np.ones([2, 2])})
        print("%.5f" % sess.run(error, {x: np.ones([2, 2])}))
