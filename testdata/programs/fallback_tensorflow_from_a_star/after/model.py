import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    total = tf.reduce_sum(x * 1.5)
