"""Stacks of Keras layers that know their input, and so have their weights before they are called."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import Sequential, layers


class Scale(layers.Layer):
    def __init__(self, factor):
        super(Scale, self).__init__()
        self.factor = factor
        self.gain = tf.Variable([1.0, 2.0], name="gain")

    def build(self, input_shape):
        self.offset = tf.ones([input_shape[-1]])

    def call(self, inputs):
        return inputs * self.factor * self.gain + self.offset


def decode(code):
    stack = Sequential([layers.Dense(3, input_dim=2, activation="tanh"), layers.Dense(2)], name="decoder")
    return Scale(tf.constant(0.5))(stack(code))


encoder = Sequential()
encoder.add(layers.Embedding(5, 3, input_length=4))
encoder.add(layers.Flatten())
for width in (4, 2):
    encoder.add(layers.Dense(width, activation="elu"))
encoder_variables = tf.trainable_variables()

words = tf.placeholder(tf.int32, [None, 4])
loss = tf.reduce_mean(tf.square(decode(encoder(words))))
train = tf.train.GradientDescentOptimizer(0.5).minimize(loss, var_list=encoder_variables)

feed = {words: np.random.RandomState(2).randint(5, size=[3, 4])}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, feed)
        print("%.4f" % sess.run(loss, feed))
    print([variable.name for variable in tf.trainable_variables()])
