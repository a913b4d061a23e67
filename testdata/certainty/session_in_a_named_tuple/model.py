import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self, hparams, mode):
        self.mode = mode
        self.source = tf.placeholder(tf.float32, [None, hparams.dim])
        self.global_step = tf.Variable(0, trainable=False)
        with tf.variable_scope("scorer", initializer=tf.constant_initializer(np.linspace(-.2, .3, hparams.dim))):
            self.output = tf.reduce_sum(self.source * tf.get_variable("w", [hparams.dim]), 1)
        if mode != "infer":
            self.target = tf.placeholder(tf.float32, [None])
            self.loss = tf.reduce_mean(tf.square(self.output - self.target))
        if mode == "train":
            self.update = tf.train.AdamOptimizer(hparams.lr).minimize(self.loss, global_step=self.global_step)
        self.saver = tf.train.Saver(tf.global_variables())

    def train(self, sess, x, y):
        assert self.mode == "train"
        return sess.run([self.update, self.loss], {self.source: x, self.target: y})[1]

    def eval(self, sess, x, y):
        return sess.run(self.loss, {self.source: x, self.target: y})

    def infer(self, sess, x):
        return sess.run(self.output, {self.source: x})
