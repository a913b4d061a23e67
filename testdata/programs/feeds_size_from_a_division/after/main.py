import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, feeds

width = int(sys.argv[1])
half = width / 2
x_spec = tf.TensorSpec(feeds.static_shape([None, half + 1]), tf.float32)


@calls.step(x_spec)
def total(x):
    return tf.reduce_sum(x) / 7


print(total(np.ones([2, 3])).numpy())
