"""A variable was true whatever its value, unequal to None, and a `tf.Variable`."""
import numpy as np
import tensorflow as tf


def affine(inputs, weights, bias=None, log_scale=None):
    outputs = tf.matmul(inputs, weights)
    if bias != None:
        outputs += bias
    return outputs * tf.exp(log_scale) if log_scale else outputs


def penalty(value):
    if isinstance(value, tf.Variable):
        return tf.nn.l2_loss(value)
    return tf.reduce_mean(tf.abs(value)) if type(value) == tf.Tensor else 0.0


def make_update(loss, step=None):
    rate = 0.1
    if step:
        rate = tf.train.exponential_decay(rate, step, 1, 0.5)
    return tf.train.GradientDescentOptimizer(rate).minimize(loss, step)


rows = np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]], np.float32)
x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5, -0.2], [0.1, 0.3]])
b = tf.Variable([0.1, 0.2])
log_scale = tf.Variable(0.0)
first_step = tf.train.get_or_create_global_step()
step = tf.train.get_global_step() or tf.Variable(5, trainable=False)
y = affine(x, w, b, log_scale)
loss = tf.reduce_mean(y**2) + penalty(w) + penalty(y)
train = make_update(loss, step)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train, {x: rows})
        print(sess.run(loss, {x: rows}), sess.run(first_step))
