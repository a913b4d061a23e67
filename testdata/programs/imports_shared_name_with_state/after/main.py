"""Runs on either version, and averages a tensor with a class that both have."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    mean = tf.reduce_mean(x)
    averages = tf.train.ExponentialMovingAverage(0.5)
    update = averages.apply([mean])
    smooth = averages.average(mean)
with trace.Weights():
    trace.initialize()
    update_step = trace.function([x], update)
    smooth_step = trace.function([], smooth)
    for top in (2.0, 6.0):
        update_step([0.0, top])
        print(smooth_step.numpy())
