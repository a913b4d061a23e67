import numpy as np
import tensorflow as tf

class Autoencoder(object):
    def __init__(self, inputs):
        self.width = inputs.get_shape().as_list()[1]
        w = tf.Variable(0.1 * tf.ones([self.width, self.width]))
        self.output = tf.matmul(inputs, w)
        self.loss = tf.reduce_mean(tf.square(self.output - inputs))
        self.train = tf.train.AdamOptimizer(0.1).minimize(self.loss)


x = tf.placeholder(tf.float32, [None, 2])
model = Autoencoder(tf.tanh(x))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print("%.4f" % sess.run([model.loss, model.train], {x: [[1.0, 2.0]]})[0])
        print("%.4f" % sess.run(model.output, {x: [[1.0, 2.0]]}).sum())
