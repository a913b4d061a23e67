import sys

import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2], name="x")
    w = tf.Variable([[0.5], [-0.5]], name="w")
    guess = tf.matmul(x, w, name="guess")
    loss = tf.reduce_mean(tf.square(guess - 1.0))
    step = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
    saver = trace.Saver()
with trace.Weights():
    trace.initialize()
    loss_step = trace.function([x], [loss, step])
    for _ in range(3):
        print("loss %.5f" % loss_step.numpy([[1.0, 2.0], [0.5, -1.0]])[0])
    saver.save(sys.argv[1])
