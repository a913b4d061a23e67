"""A loop that comes back to one layer by its name has one layer, not one for each turn."""
import tensorflow as tf


def unrolled(x):
    for turn in range(3):
        with tf.variable_scope("cell", reuse=turn > 0):
            x = tf.layers.dense(x, 2, tf.tanh, name="step")
    for turn in range(2):
        with tf.variable_scope("unnamed", reuse=tf.AUTO_REUSE):
            x = tf.layers.dense(tf.concat([x, x], 1), 2, tf.tanh)
    return x


x = tf.placeholder(tf.float32, [None, 2])
loss = tf.reduce_mean(tf.square(unrolled(x) - 0.5))
train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print("%.5f" % sess.run([train, loss], {x: [[1.0, 2.0]]})[1])
