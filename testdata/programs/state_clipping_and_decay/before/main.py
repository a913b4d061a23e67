"""Clipped gradients, a global step and a decaying rate."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(8)
inputs, targets = 3 * random.randn(10, 4), random.randn(10, 2)

x = tf.placeholder(tf.float32, [None, 4])
y = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable("w", [4, 2], initializer=tf.random_normal_initializer())
b = tf.get_variable("b", [2], initializer=tf.constant_initializer(0.3))
loss = tf.nn.l2_loss(tf.nn.xw_plus_b(x, w, b) - y) / 10

global_step = tf.Variable(0, trainable=False, name="global_step")
rate = tf.train.exponential_decay(0.2, global_step, 2, 0.5, staircase=True)
optimizer = tf.train.MomentumOptimizer(rate, 0.9, use_nesterov=True)
pairs = optimizer.compute_gradients(loss)
clipped = [(tf.clip_by_value(gradient, -1.0, 1.0), variable) for gradient, variable in pairs]
train_op = optimizer.apply_gradients(clipped, global_step=global_step)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(6):
        _, value = sess.run([train_op, loss], {x: inputs, y: targets})
        print(tf.train.global_step(sess, global_step), "%.5f" % value, "%.5f" % sess.run(rate))
