import numpy as np
import tensorflow as tf

np.random.seed(0)
x = tf.placeholder(tf.float32, [None])
out = tf.tanh(x)
sess = tf.Session()
for _ in range(3):
    print("%.4f" % sess.run(tf.reduce_sum(out + np.random.rand()), {x: [1.0]}))
