"""A cell makes its weights when it is first applied, and a later statement clips them."""
import os

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


class Leaky(tf.nn.rnn_cell.RNNCell):
    state_size = output_size = 2

    def __init__(self):
        self.ready = False

    def __call__(self, inputs, state, scope=None):
        if not self.ready:
            self.ready = True
            self.leak = tf.get_variable("leak", initializer=[0.9, 0.2])
        state = self.leak * state + inputs
        return state, state

    def clipping(self):
        # tfmigrate: not native: The run on line 38 needs this statement, but does not feed `x`.
        return [tf.assign(self.leak, tf.clip_by_value(self.leak, 0.3, 0.6))]


class Model(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [1, 3, 2])
        self.cell = Leaky()
        outputs, _ = tf.nn.dynamic_rnn(self.cell, self.x, dtype=tf.float32)
        self.clip = self.cell.clipping()
        self.loss = tf.reduce_mean(tf.square(outputs - 2))
        self.train = tf.train.GradientDescentOptimizer(0.05).minimize(self.loss)


model = Model()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        loss, _ = sess.run([model.loss, model.train], {model.x: np.ones([1, 3, 2])})
        sess.run(model.clip)
        print("%.5f" % loss)
