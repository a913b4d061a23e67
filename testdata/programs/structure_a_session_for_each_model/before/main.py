"""Each model opens a Session and initializes everything in it, which leaves the other model's weights alone."""
from helpers import *
from settings import flags


class Model:
    def __init__(self, name):
        with tf.variable_scope(name):
            self.x = tf.placeholder(tf.float32, [None, 2])
            self.loss = tf.reduce_mean(project(self.x) ** 2)
            self.train = tf.train.GradientDescentOptimizer(flags().rate).minimize(self.loss)
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def fit(self):
        return self.sess.run([self.loss, self.train], {self.x: [[1.0, 2.0], [3.0, -1.0]]})[0]


first = Model("first")
print(first.fit(), first.fit())
second = Model("second")
print(first.fit(), second.fit())
