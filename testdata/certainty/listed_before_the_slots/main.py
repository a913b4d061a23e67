import numpy as np
import tensorflow as tf


class Model(object):
    def __init__(self, x):
        with tf.variable_scope('model'):
            self.out = x * tf.get_variable('w', initializer=[1.0, 2.0])
        self.vars = {v.name: v for v in tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope='model')}


x = tf.placeholder(tf.float32, [2])
model = Model(x)
loss = tf.reduce_sum(tf.square(model.out))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(3):
    print('%.4f' % sess.run([loss, train], {x: np.ones(2)})[0])
print(sorted(model.vars))
