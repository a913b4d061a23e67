"""Double precision all the way through."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float64, [None, 1])
hidden = tf.layers.dense(x, 3, tf.tanh)
gain = tf.Variable(0.1, dtype=tf.float64)
output = np.array([1.0, 2.0, 3.0]) * gain * hidden
loss = tf.reduce_mean(tf.square(output - 1.0))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
# Single precision would round this to zero.
tiny = ((x + 1e-10) - x) * 1e10

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        value, _ = sess.run([loss, train], {x: [[0.5], [1.0]]})
        print("%.6f" % value, value.dtype)
    print("%.3f" % sess.run(tiny, {x: [[1.0]]})[0, 0])
