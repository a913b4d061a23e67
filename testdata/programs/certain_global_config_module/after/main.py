import numpy as np
import tensorflow as tf
from tf_support import calls

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
import cfg
x_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.step(x_spec, pinned=True)
def out(x):
    return tf.reduce_sum(x) * cfg.get('gain') + cfg.SHIFT


out.get_concrete_function()  # traced now, before what it reads can change

cfg.load({'gain': 9., 'shift': 3.})
print(out(X).numpy())
