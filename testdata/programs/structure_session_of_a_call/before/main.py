"""Reaches its Session through a call that also changes the weights."""
import tensorflow as tf


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None])
        self.gain = tf.Variable(0.5)
        self.outputs = self.gain * self.x
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def with_gain(self, value):
        self.gain.load(value, self.sess)
        return self


model = Model()
outputs = model.with_gain(1.25).sess.run(model.outputs, {model.x: [1.0, 2.0]})
print(outputs)
