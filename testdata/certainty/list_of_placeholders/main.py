import numpy as np
import tensorflow as tf

sizes = [int(size) for size in "2 3 1".split()]
parts = [tf.placeholder(tf.float32, [None, size]) for size in sizes]
scales = []
for size in sizes:
    scales.append(tf.placeholder(tf.float32, [size]))
unused = tf.placeholder(tf.float32, [])
w = tf.Variable(np.arange(6, dtype=np.float32).reshape(6, 1) / 10)
joined = tf.concat([parts[i] * scales[i] for i in range(len(sizes))], 1)
loss = tf.reduce_mean(tf.square(tf.matmul(joined, w) - 1))
spread = tf.add_n([tf.reduce_max(part) for part in parts])
train = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
rng = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        feed = {part: rng.randn(4, size) for part, size in zip(parts, sizes)}
        for i, size in enumerate(sizes):
            feed[scales[i]] = rng.rand(size)
        print("%.4f" % sess.run([train, loss], feed)[1], "%.4f" % sess.run(spread, feed))
