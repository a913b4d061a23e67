"""A builder's local changes after the tensors that read it were made, and the builder is called twice."""
import tensorflow as tf


class Model:
    def __init__(self, gain):
        self.w = tf.Variable(2.0)
        self.x = tf.placeholder(tf.float32, [])
        shift = 1.0
        self.first = self.w * self.x * gain + shift
        shift, gain = 10.0, gain * 2
        self.second = self.w * self.x * gain + shift

    def show(self, sess):
        print(sess.run(self.first, {self.x: 1.0}), sess.run(self.second, {self.x: 1.0}))


class Rebuilt:
    def __init__(self):
        self.w = tf.Variable(3.0)

    def make(self, power):
        self.x = tf.placeholder(tf.float32, [])
        self.y = self.w * self.x**power

    def show(self, sess):
        print(sess.run(self.y, {self.x: 2.0}))


model, rebuilt = Model(3.0), Rebuilt()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    model.show(sess)
    for power in (1, 3):
        rebuilt.make(power)
        rebuilt.show(sess)
