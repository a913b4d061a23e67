import sys

import tensorflow as tf
from tensorflow.python import debug as tf_debug

x = tf.placeholder(tf.float32, [])
y = x * 1.5
with tf.Session() as sess:
    if "--debug" in sys.argv:  # start the debugger
        sess = tf_debug.LocalCLIDebugWrapperSession(sess)
        # Stops at the first NaN.
        sess.add_tensor_filter("has_inf_or_nan", tf_debug.has_inf_or_nan)
    print(sess.run(y, {x: 3}))
