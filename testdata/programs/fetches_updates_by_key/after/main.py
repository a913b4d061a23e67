"""Has a training op for each of several tasks, and picks among them as it runs."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    gain = tf.Variable(0.5)
    loss = tf.reduce_mean(tf.square(gain * x - 2))


def descent(rate):
    return tf.compat.v1.train.GradientDescentOptimizer(rate).minimize(loss)


with trace.recording():
    quick, slow = descent(0.1), descent(0.01)
    weighted = [tf.compat.v1.train.GradientDescentOptimizer(0.02).minimize(loss * (task + 1)) for task in range(3)]
    by_name = {}
    for name, rate in (("coarse", 0.2), ("fine", 0.05)):
        by_name[name] = tf.compat.v1.train.AdamOptimizer(rate).minimize(loss)

feed = {x: [1.0, 2.0]}
with trace.Weights():
    trace.initialize()
    quick_step = trace.function(dict, quick)
    quick_step(feed)
    print(trace.evaluate(gain))
    slow_step = trace.function(dict, slow)
    slow_step(feed)
    print(trace.evaluate(gain))
    weighted_step = trace.function(dict, weighted[0])
    weighted_step(feed)
    print(trace.evaluate(gain))
    weighted_fn = trace.function(dict, weighted[2])
    weighted_fn(feed)
    print(trace.evaluate(gain))
    for turn in range(4):
        trace.function(dict, weighted[turn % 3])(feed)
        print(trace.evaluate(gain))
    for name in ("coarse", "fine", "fine", "coarse"):
        by_name_step = trace.function(dict, [by_name[name], loss])
        _, value = by_name_step.numpy(feed)
        print(value)
