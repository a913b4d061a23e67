import os
import sys

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def power(matrix, n):
    return matrix if n < 2 else tf.matmul(matrix, power(matrix, n - 1))


class Model:
    def __init__(self, streams):
        self.streams = streams
        if self.streams:
            rows = tf.data.Dataset.from_tensor_slices(np.float32([[1, 2], [3, -4]])).repeat().batch(2)
            self.inputs = rows.make_one_shot_iterator().get_next()
        else:
            self.inputs = tf.placeholder(tf.float32, [2, 2])
        self.loss = tf.reduce_mean(tf.square(power(tf.layers.dense(self.inputs, 2, tf.tanh), 4)))
        self.step = tf.train.GradientDescentOptimizer(0.01).minimize(self.loss)

    def train(self, sess):
        if self.streams:
            feed = {}
        else:
            # tfmigrate: not native: This key is not always the same tensor.
            feed = {self.inputs: np.eye(2)}
        return sess.run([self.step, self.loss], feed)[1]


model = Model(len(sys.argv) > 1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(model.train(sess))
