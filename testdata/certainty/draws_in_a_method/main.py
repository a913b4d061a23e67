import numpy as np
import tensorflow as tf

np.random.seed(0)


class Net(object):
    def __init__(self):
        self.size = 2
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.out = tf.layers.dense(self.hidden(self.x), 1, kernel_initializer=tf.constant_initializer(np.random.randn(2, 1)))
        self.both = tf.layers.dense(self.x, 2, kernel_initializer=tf.constant_initializer(np.random.randn(2, 2))) + self.other(self.x)

    def hidden(self, x):
        w = tf.Variable(np.random.randn(2, self.size), dtype=tf.float32)
        return tf.matmul(x, w)

    def other(self, x):
        w = tf.Variable(np.random.randn(2, self.size), dtype=tf.float32)
        return tf.matmul(x, w)


net = Net()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print("%.4f" % sess.run(net.out, {net.x: [[1.0, 2.0]]}).sum(), "%.4f" % sess.run(net.both, {net.x: [[1.0, 2.0]]}).sum())
