import numpy as np
import tensorflow as tf

np.random.seed(0)


def layer(inputs):
    return tf.matmul(inputs, tf.Variable(np.random.randn(2, 2), dtype=tf.float32)) + np.random.rand()


x = tf.placeholder(tf.float32, [None, 2])
loss = tf.reduce_sum(tf.square(layer(x)))
train = tf.train.GradientDescentOptimizer(0.1 * np.random.rand()).minimize(loss)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(2):
    print("%.4f" % sess.run([loss, train], {x: np.ones((1, 2))})[0])
