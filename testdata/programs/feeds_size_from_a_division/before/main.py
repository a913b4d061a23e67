import sys

import numpy as np
import tensorflow as tf

width = int(sys.argv[1])
half = width / 2
x = tf.placeholder(tf.float32, [None, half + 1])
total = tf.reduce_sum(x) / 7
with tf.Session() as sess:
    print(sess.run(total, {x: np.ones([2, 3])}))
