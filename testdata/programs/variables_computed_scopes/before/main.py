"""Computed scope names, default names, and a scope's initializer and regularizer."""
import numpy as np
import tensorflow as tf


def block(inputs, width):
    with tf.variable_scope(None, default_name="block"):
        kernel = tf.get_variable("kernel", [int(inputs.shape[-1]), width])
        return tf.tanh(tf.matmul(inputs, kernel))


x = tf.placeholder(tf.float32, [None, 3])
net = x
shrink = tf.contrib.layers.l2_regularizer(0.1)
with tf.variable_scope("net", initializer=tf.truncated_normal_initializer(stddev=0.7), regularizer=shrink):
    for depth, width in enumerate([4, 2]):
        with tf.variable_scope("stage_%d" % depth):
            net = block(block(net, width + 1), width)
penalty = tf.add_n(tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES))
loss = tf.reduce_mean(tf.square(net - 0.5)) + penalty
train = tf.train.GradientDescentOptimizer(0.2).minimize(loss)

for variable in tf.trainable_variables():
    print(variable.name, variable.shape.as_list())
batch = np.random.RandomState(18).randn(6, 3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train], {x: batch})[0])
    print("%.5f" % sess.run(penalty))
