import numpy as np
import tensorflow as tf

from tf_support import trace

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
with trace.recording():
    it = tf.compat.v1.data.Dataset.range(4).make_initializable_iterator()
    v = tf.cast(it.get_next(), tf.float32)
    _, up = tf.compat.v1.metrics.mean(v)
with trace.Weights():
    up_step = trace.function([], up)
    for e in range(2):
        trace.evaluate([it.initializer, tf.compat.v1.local_variables_initializer()])
        print([up_step.numpy() for _ in range(2 + e)][-1])
