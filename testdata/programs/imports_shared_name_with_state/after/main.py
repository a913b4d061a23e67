"""Runs on either version, and averages a tensor with a class that both have."""
import tensorflow as tf

from tf_support import averages as tf_averages, calls, updates

x_spec = tf.TensorSpec([2], tf.float32)
averages = tf_averages.ExponentialMovingAverage(0.5)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def update(x):
    global smooth
    mean = tf.reduce_mean(x)
    update = averages.apply([mean])
    smooth = averages.average(mean)
    updates.apply_updates(update)


update.get_concrete_function()  # creates the weights

for top in (2.0, 6.0):
    update([0.0, top])
    print(smooth.numpy())
