"""Trains until an iterator runs out, twice."""
import numpy as np
import tensorflow as tf

features = np.random.RandomState(24).randn(7, 2).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((features, features.sum(axis=1))).batch(3)
iterator = dataset.make_initializable_iterator()
x, y = iterator.get_next()
w = tf.Variable([0.0, 0.0])
loss = tf.reduce_mean(tf.square(tf.reduce_sum(x * w, axis=1) - y))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(2):
        sess.run(iterator.initializer)
        while True:
            try:
                print(epoch, "%.5f" % sess.run([train, loss])[1])
            except tf.errors.OutOfRangeError:
                break
