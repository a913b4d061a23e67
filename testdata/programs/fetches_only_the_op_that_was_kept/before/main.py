"""Makes more ops than it runs: one is replaced, some are unpacked, sliced or looked up, and one is switched to later."""
import sys

import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
gain, shift = tf.Variable(0.5), tf.Variable(0.25)
loss = tf.reduce_mean(tf.square(gain * x + shift - 2))

optimizer = tf.train.GradientDescentOptimizer(0.1)
train = optimizer.minimize(loss)
if len(sys.argv) < 2:
    train = optimizer.apply_gradients([(tf.clip_by_norm(g, 0.1), v) for g, v in optimizer.compute_gradients(loss)])
first, second = [tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=[v]) for v in (gain, shift)]
halvings = [v.assign(v / 2) for v in tf.trainable_variables()]
halve_gain = tf.group(*halvings[:1])
for rate in (0.2, 0.01):
    last = tf.train.GradientDescentOptimizer(rate).minimize(loss)
coarse = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
fine = tf.train.GradientDescentOptimizer(0.005).minimize(loss)

feed = {x: [1.0, 2.0]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, feed)
    print(*sess.run([gain, shift]))
    sess.run(first, feed)
    print(*sess.run([gain, shift]))
    sess.run(second, feed)
    sess.run(halve_gain)
    print(*sess.run([gain, shift]))
    sess.run(last, feed)
    op = coarse
    for epoch in range(3):
        if epoch == 1:
            op = fine
        sess.run(op, feed)
        print(*sess.run([gain, shift]))
