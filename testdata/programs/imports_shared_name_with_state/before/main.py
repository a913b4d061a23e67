"""Runs on either version, and averages a tensor with a class that both have."""
import tensorflow as tf

tf.compat.v1.disable_eager_execution()

x = tf.compat.v1.placeholder(tf.float32, [2])
mean = tf.reduce_mean(x)
averages = tf.train.ExponentialMovingAverage(0.5)
update = averages.apply([mean])
smooth = averages.average(mean)
with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    for top in (2.0, 6.0):
        sess.run(update, {x: [0.0, top]})
        print(sess.run(smooth))
