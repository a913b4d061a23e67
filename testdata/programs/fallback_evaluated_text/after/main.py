"""The graph is built from text that is only known at run time."""
import sys

import tensorflow.compat.v1 as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    w = tf.Variable(0.5)
    loss = tf.reduce_mean(eval(sys.argv[1]))
    train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], [loss, train])
    for _ in range(3):
        print("%.5f" % train_step.numpy([1.0, 2.0])[0])
