import numpy as np
import tensorflow as tf


def dense(x, name, n):
    with tf.variable_scope(name):
        return tf.matmul(x, tf.get_variable('weights', [x.shape[-1], n]))


rng = np.random.RandomState(0)
x = tf.placeholder(tf.float32, [2, 3])
loss = tf.reduce_sum(tf.square(dense(dense(x, 'a', 4), 'b', 1)))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    for name, shape in [('a', (3, 4)), ('b', (4, 1))]:
        with tf.variable_scope(name, reuse=True):
            sess.run(tf.get_variable('weights').assign(rng.randn(*shape) / 2))
    for _ in range(3):
        print('%.4f' % sess.run([loss, train], {x: np.ones((2, 3))})[0])
