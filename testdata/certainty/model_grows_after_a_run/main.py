import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.w = tf.Variable([[0.5], [0.2]])
        hidden = tf.matmul(self.x, self.w)
        self.out = tf.tanh(hidden)
        self.loss = tf.reduce_mean(tf.square(self.out))

    def add_counter(self):
        self.count = tf.Variable(2.0, trainable=False)


model = Model()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print("%.4f" % sess.run(model.out, {model.x: np.ones((1, 2))}).sum())
print("%.4f" % sess.run(model.loss, {model.x: np.ones((1, 2))}))
model.add_counter()
sess.run(model.count.initializer)
print(sess.run(model.count))
