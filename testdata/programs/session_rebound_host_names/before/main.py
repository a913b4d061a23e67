"""Host names that the graph has read are bound again before it runs."""
import numpy as np
import tensorflow as tf

scale = 2.0
batch_size = 4
offsets = np.array([1.0, 2.0], np.float32)

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([0.5, -0.25])
loss = tf.reduce_sum(tf.square(scale * x * w - offsets)) / batch_size
train = tf.train.GradientDescentOptimizer(0.02).minimize(loss)

scale = 100.0
offsets[0] = -50.0
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for batch_size in (2, 3, 5):
        _, w_value = sess.run([train, w], {x: np.ones((batch_size, 2))})
        print(batch_size, w_value, "%.5f" % sess.run(loss, {x: np.ones((batch_size, 2))}))
print(scale, offsets)
