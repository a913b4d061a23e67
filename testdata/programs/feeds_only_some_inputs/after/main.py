"""One helper makes the prediction and the loss, and the prediction is fetched without labels."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


def network(x, y):
    hidden = tf.compat.v1.layers.dense(x, 4, tf.tanh)
    guess = tf.compat.v1.layers.dense(hidden, 1)
    error = guess - y  # signed
    loss = tf.reduce_mean(tf.square(error))
    return guess, loss, tf.reduce_max(error)


with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    y = trace.input(tf.float32, [None, 1])
    guess, loss, overshoot = network(x, y)
    train = tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss)
data = np.random.RandomState(35).randn(5, 2)
with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, y], [train, overshoot])
    for _ in range(3):
        print("%.5f" % train_step.numpy(data, data[:, :1])[1])
    guess_step = trace.function([x], guess)
    print("%.5f" % guess_step.numpy(data)[0, 0])
