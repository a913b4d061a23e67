"""Makes more ops than it runs: one is replaced, some are unpacked, sliced or looked up, and one is switched to later."""
import sys

import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    gain, shift = tf.Variable(0.5), tf.Variable(0.25)
    loss = tf.reduce_mean(tf.square(gain * x + shift - 2))

    optimizer = tf.compat.v1.train.GradientDescentOptimizer(0.1)
    train = optimizer.minimize(loss)
    if len(sys.argv) < 2:
        train = optimizer.apply_gradients([(tf.clip_by_norm(g, 0.1), v) for g, v in optimizer.compute_gradients(loss)])
    first, second = [tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=[v]) for v in (gain, shift)]
    halvings = [v.assign(v / 2) for v in tf.compat.v1.trainable_variables()]
    halve_gain = tf.group(*halvings[:1])
    for rate in (0.2, 0.01):
        last = tf.compat.v1.train.GradientDescentOptimizer(rate).minimize(loss)
    coarse = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(loss)
    fine = tf.compat.v1.train.GradientDescentOptimizer(0.005).minimize(loss)

feed = {x: [1.0, 2.0]}
with trace.Weights():
    trace.initialize()
    train_step = trace.function(dict, train)
    train_step(feed)
    print(*trace.evaluate([gain, shift]))
    first_step = trace.function(dict, first)
    first_step(feed)
    print(*trace.evaluate([gain, shift]))
    second_step = trace.function(dict, second)
    second_step(feed)
    trace.evaluate(halve_gain)
    print(*trace.evaluate([gain, shift]))
    last_step = trace.function(dict, last)
    last_step(feed)
    op = coarse
    gain_step = trace.function([], [gain, shift])
    for epoch in range(3):
        if epoch == 1:
            op = fine
        op_step = trace.function(dict, op)
        op_step(feed)
        print(*gain_step.numpy())
