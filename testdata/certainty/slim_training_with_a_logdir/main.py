import tempfile

import tensorflow as tf
import tensorflow.contrib.slim as slim

target = tf.placeholder_with_default(3.0, [])
weight = tf.get_variable("weight", [], initializer=tf.zeros_initializer())
loss = tf.square(weight - target)
tf.summary.scalar("loss", loss)
train_op = slim.learning.create_train_op(loss, tf.train.GradientDescentOptimizer(0.1))


def step(sess, train_op, global_step, options):
    value, should_stop = slim.learning.train_step(sess, train_op, global_step, options)
    print("%.4f" % value)
    return value, should_stop


slim.learning.train(train_op, tempfile.mkdtemp(), step, number_of_steps=3)
