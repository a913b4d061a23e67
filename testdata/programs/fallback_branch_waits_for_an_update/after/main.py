"""An update from outside a `cond` runs whichever branch is taken."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    go = trace.input(tf.bool, [])
    averages = tf.train.ExponentialMovingAverage(0.5)
    track = averages.apply([loss])


def fresh():
    with tf.control_dependencies([track]):
        return tf.identity(loss)


with trace.recording():
    shown = tf.compat.v1.cond(go, fresh, lambda: 0.0)
    average = averages.average(loss)

with trace.Weights():
    trace.initialize()
    shown_step = trace.function([x, go], shown)
    average_step = trace.function([], average)
    for _ in range(2):
        shown_step([1.0, 2.0], False)
        print(average_step.numpy())
