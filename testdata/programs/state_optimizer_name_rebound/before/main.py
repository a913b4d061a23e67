"""One name holds two optimizers in turn, and the rate of the second is fed."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
rate = tf.placeholder(tf.float32, [])
w = tf.Variable([1.0, -2.0])
loss = tf.reduce_sum(tf.square(w * x - 1))
optimizer = tf.train.GradientDescentOptimizer(0.1)
descend = optimizer.minimize(0.5 * loss)
optimizer = tf.train.MomentumOptimizer(rate, 0.5)
roll = optimizer.minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(descend, {x: [1.0, 0.5]})
        sess.run(roll, {x: [1.0, 0.5], rate: 0.02})
        print(sess.run(w))
