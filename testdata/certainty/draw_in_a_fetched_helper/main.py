import numpy as np
import tensorflow as tf

np.random.seed(0)


def noisy(value):
    print("noise")
    return value + np.random.rand()


x = tf.placeholder(tf.float32, [])
out = tf.tanh(x)
sess = tf.Session()
for _ in range(3):
    print("%.4f" % sess.run(noisy(out), {x: 1.0}))
