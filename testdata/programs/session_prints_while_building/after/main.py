"""Figures that the builder prints appear once, and in their place."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


def block(inputs, width):
    outputs = tf.compat.v1.layers.dense(inputs, width, tf.tanh)
    print("block of width %d" % outputs.get_shape()[1])
    return outputs


with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    hidden = block(block(x, 4), 3)
    loss = tf.reduce_mean(tf.square(hidden - 1))
    train = tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss)
    data = np.random.RandomState(42).randn(4, 2)
    weights = trace.Weights()
    trace.initialize()
    train_step = trace.function([x], train)
    train_step(data)
    loss_step = trace.function([x], loss)
    print("%.5f" % loss_step.numpy(data))
    print("the width is %d" % hidden.shape.as_list()[1])
hidden_step = trace.function([x], hidden)
print("%.5f" % hidden_step.numpy(data)[0, 0])
