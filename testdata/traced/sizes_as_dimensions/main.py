import functools
import operator

import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 4, 6])
shape = x.get_shape()
flat = np.prod(shape[1:]).value
area = shape[1] * shape[2]
folded = functools.reduce(operator.mul, shape[1:]).value
shape[1].assert_is_compatible_with(4)
merged = shape[0].merge_with(shape[2])
print(flat, area.value, folded, merged.value, x.shape[1].is_compatible_with(3))

# An unknown size is not None, and is not unequal to anything. In a list it is None.
listed = x.get_shape()
listed = listed.as_list()
scale = (2 if x.shape[0] is None else 3) * (5 if shape[0] != 1 else 7) * (11 if listed[0] is None else 13)
scale += 1 if shape[0] > 8 or shape[1] > 8 else 0
total = tf.reduce_sum(x) * scale
with tf.Session() as sess:
    print(sess.run(total, {x: np.ones((1, 4, 6))}))
