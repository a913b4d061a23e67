import numpy as np
import tensorflow as tf

rng = np.random.RandomState(3)


def layer(inputs, size, name):
    width = inputs.get_shape().as_list()[1]
    start = rng.randn(width, size)
    start /= 2
    with tf.variable_scope(name):
        w = tf.get_variable("w", [width, size], initializer=tf.constant_initializer(start))
    print(name, [width, size])
    return tf.tanh(tf.matmul(inputs, w) + np.random.rand(size))


np.random.seed(1)
x = tf.placeholder(tf.float32, [None, 3])
hidden = layer(x, 4, "first")
print("between", round(rng.rand(), 4), round(np.random.rand(), 4))
side = layer(hidden, 2, "side")
out = layer(hidden, 1, "last")
loss = tf.reduce_mean(tf.square(out - 0.5))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
print("built")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        batch = rng.randn(5, 3)
        print("%.4f" % sess.run([train, loss], {x: batch})[1], "%.4f" % sess.run(out, {x: batch}).sum())
    print("%.4f" % sess.run(side, {x: np.random.randn(2, 3)}).sum())
