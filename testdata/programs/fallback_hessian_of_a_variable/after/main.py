"""Takes second derivatives with respect to a variable."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [2])
    gain = tf.Variable([0.5, 1.5])
    loss = tf.reduce_mean(tf.square(gain * x - 2))
    curvature = tf.compat.v1.hessians(loss, gain)

with trace.Weights():
    trace.initialize()
    curvature_step = trace.function([x], curvature)
    print(curvature_step.numpy([1.0, 2.0])[0])
