"""Adds up gradients and a metric over two batches, then applies the one and reads the other with no batch at all."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
y = tf.placeholder(tf.float32, [None])
gain = tf.Variable(0.5)
outputs = gain * x
loss = tf.reduce_mean(tf.square(outputs - y))
error, count_error = tf.metrics.mean_absolute_error(y, outputs)

sums = [tf.Variable(0.0, trainable=False)]
optimizer = tf.train.AdamOptimizer(0.1)
pairs = optimizer.compute_gradients(loss)
gather = [sums[index].assign_add(pair[0]) for index, pair in enumerate(pairs)]
train = optimizer.apply_gradients([(sums[index], pair[1]) for index, pair in enumerate(pairs)])
clear = [total.assign(0.0) for total in sums]

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(tf.local_variables_initializer())
        sess.run(clear)
        for batch in ([1.0, 2.0], [-1.0, 4.0]):
            sess.run([gather, count_error], {x: batch, y: [2.0, 3.0]})
        sess.run(train)
        print(sess.run(error), sess.run(gain))
