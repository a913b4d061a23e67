import numpy as np
import tensorflow as tf


def normalized(inputs, training):
    mean, variance = tf.nn.moments(inputs, [0])
    ema = tf.train.ExponentialMovingAverage(decay=0.5)
    keep_track = tf.cond(training, lambda: ema.apply([mean, variance]), lambda: tf.no_op())

    def of_the_batch():
        with tf.control_dependencies([keep_track]):
            return tf.identity(mean), tf.identity(variance)

    center, spread = tf.cond(training, of_the_batch, lambda: (ema.average(mean), ema.average(variance)))
    return (inputs - center) * tf.rsqrt(spread + 0.1)


def spectrally_normalized(weight):
    u = tf.get_variable("u", [1, 1], initializer=tf.ones_initializer(), trainable=False)
    v = tf.stop_gradient(tf.nn.l2_normalize(tf.matmul(u, weight, transpose_b=True)))
    new_u = 0.5 * tf.matmul(v, weight)
    with tf.control_dependencies([u.assign(new_u)]):
        return weight / tf.norm(new_u)


rng = np.random.RandomState(0)
x = tf.placeholder(tf.float32, [None, 3])
is_training = tf.placeholder(tf.bool, [])
hidden = normalized(tf.layers.dense(x, 4), is_training)
output = tf.matmul(hidden, spectrally_normalized(tf.get_variable("w", [4, 1])))
loss = tf.reduce_mean(tf.square(output - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        batch = rng.rand(6, 3)
        sess.run(train, {x: batch, is_training: True})
        print(sess.run(loss, {x: batch, is_training: False}))
