"""Each turn builds on the tensor of the last."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))

with trace.Weights():
    trace.initialize()
    for _ in range(3):
        loss = loss * 0.5
        loss_step = trace.function([x], loss)
        print(loss_step.numpy([1.0, 2.0]))
