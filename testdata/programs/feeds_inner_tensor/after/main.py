"""Decodes chosen codes by feeding the encoder's output."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [None, 4])
    code = tf.compat.v1.layers.dense(x, 2, tf.tanh, name="encoder")
    decoded = tf.compat.v1.layers.dense(code, 4, name="decoder")
    loss = tf.reduce_mean(tf.square(decoded - x))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.3).minimize(loss)

data = np.random.RandomState(22).randn(8, 4)
with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], [train, loss])
    for _ in range(3):
        print("%.5f" % train_step.numpy(data)[1])
    decoded_step = trace.function([code], decoded)
    print(decoded_step.numpy([[1.0, -1.0]]))
