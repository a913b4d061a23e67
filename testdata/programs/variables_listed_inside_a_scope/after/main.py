"""The variables are listed before their scope has closed, and in a nested list."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    with tf.compat.v1.variable_scope("body"):
        hidden = tf.compat.v1.layers.dense(x, 3, tf.tanh)
        body = tf.compat.v1.trainable_variables()
        print("listed %d" % len(body))
    scale = tf.Variable([[1.0], [0.5], [2.0]])
    loss = tf.reduce_mean(tf.square(tf.matmul(hidden, scale) - 1))
    train = tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss, var_list=[body, [scale]])
data = np.random.RandomState(40).randn(4, 2)
with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], [train, loss])
    for _ in range(3):
        print("%.5f" % train_step.numpy(data)[1])
