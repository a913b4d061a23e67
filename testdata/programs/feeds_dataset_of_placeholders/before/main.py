"""A dataset is built from a placeholder, and started again on other data."""
import numpy as np
import tensorflow as tf

rows = tf.placeholder(tf.float32, [None, 2])
iterator = tf.data.Dataset.from_tensor_slices(rows).batch(3).make_initializable_iterator()
batch = iterator.get_next()
loss = tf.reduce_mean(tf.square(tf.layers.dense(batch, 1) - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
random = np.random.RandomState(38)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for count in (6, 4):
        sess.run(iterator.initializer, {rows: random.randn(count, 2)})
        while True:
            try:
                print("%.5f" % sess.run([train, loss])[1])
            except tf.errors.OutOfRangeError:
                break
