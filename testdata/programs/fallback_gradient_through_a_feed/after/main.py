"""Trains a layer whose output is fed: TF1 still differentiates through it."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    first = tf.Variable([1.0, 2.0])
    second = tf.Variable([0.5, -0.5])
    hidden = tf.tanh(first * x)
    loss = tf.reduce_sum(tf.square(second * hidden - 1))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, hidden], train)
    for _ in range(3):
        train_step([1.0, 1.0], [0.2, 0.4])
        print(trace.evaluate(first), trace.evaluate(second))
