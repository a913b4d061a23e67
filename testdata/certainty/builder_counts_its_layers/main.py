import numpy as np
import tensorflow as tf

COUNTS = {}


def next_number(kind):
    COUNTS[kind] = COUNTS.get(kind, 0) + 1
    return COUNTS[kind]


class Scale(object):
    def __init__(self, gain):
        self.gain, self.number = gain, next_number("scale")
        with tf.variable_scope("scale_%d" % self.number):
            self.w = tf.Variable(0.5 * self.number, name="w")

    def __call__(self, inputs):
        return inputs * self.w * self.gain + self.number


x = tf.placeholder(tf.float32, [None])
gain = tf.placeholder(tf.float32, [])
hidden = Scale(gain)(x)
out = Scale(gain)(hidden)
loss = tf.reduce_mean(tf.square(out))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(2):
    sess.run(train, {x: [1.0, 2.0], gain: 0.5})
    print("%.4f" % sess.run(out, {x: [1.0], gain: 2.0})[0], "%.4f" % sess.run(hidden, {x: [1.0], gain: 2.0})[0])
print([v.name for v in tf.trainable_variables()])
