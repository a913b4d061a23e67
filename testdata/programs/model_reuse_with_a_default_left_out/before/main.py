"""The second call leaves out a setting that the first gave, and a variable that is no `get_variable` is not shared."""
import tensorflow as tf


def block(x, gain=1.0, reuse=None):
    with tf.variable_scope("block", reuse=reuse):
        return gain * tf.layers.dense(x, 2)


def shifted(x, reuse):
    with tf.variable_scope("shifted", reuse=reuse):
        return tf.layers.dense(x, 3) + tf.Variable(tf.zeros([3]))


x = tf.placeholder(tf.float32, [None, 2])
loss = tf.reduce_mean(tf.square(block(x, 2.0) + block(x * 2, reuse=True) - 1))
loss += tf.reduce_mean(tf.square(shifted(x, False) - 1) + tf.square(shifted(x * 2, True) + 1))
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([train, loss], {x: [[1.0, 2.0]]})[1])
