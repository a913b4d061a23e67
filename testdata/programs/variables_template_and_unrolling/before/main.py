"""Shares weights through a template, and over time through reuse_variables()."""
import numpy as np
import tensorflow as tf


def encode(inputs):
    return tf.tanh(tf.matmul(inputs, tf.get_variable("projection", [2, 3])))


encoder = tf.make_template("encoder", encode)
sequence = tf.placeholder(tf.float32, [None, 3, 2])
state = tf.zeros([tf.shape(sequence)[0], 3])
with tf.variable_scope("recurrence"):
    for time in range(3):
        if time > 0:
            tf.get_variable_scope().reuse_variables()
        memory = tf.get_variable("memory", [3, 3])
        state = tf.tanh(tf.matmul(state, memory) + encoder(sequence[:, time]))
loss = tf.reduce_mean(tf.square(state - 0.3))
train = tf.train.AdadeltaOptimizer(50.0).minimize(loss)

batch = np.random.RandomState(19).randn(4, 3, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print("%.5f" % sess.run([loss, train], {sequence: batch})[0])
print(len(tf.trainable_variables()))
