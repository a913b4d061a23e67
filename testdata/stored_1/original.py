"""Figures that the builder prints appear once, and in their place."""
import numpy as np
import tensorflow as tf


def block(inputs, width):
    outputs = tf.layers.dense(inputs, width, tf.tanh)
    print("block of width %d" % outputs.get_shape()[1])
    return outputs


x = tf.placeholder(tf.float32, [None, 2])
hidden = block(block(x, 4), 3)
loss = tf.reduce_mean(tf.square(hidden - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
data = np.random.RandomState(42).randn(4, 2)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(train, {x: data})
print("%.5f" % sess.run(loss, {x: data}))
print("the width is %d" % hidden.shape.as_list()[1])
print("%.5f" % sess.run(hidden, {x: data})[0, 0])
