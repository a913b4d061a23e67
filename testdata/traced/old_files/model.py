import tensorflow as tf


def build():
    """It has a loop, and an update in a branch."""
    x = tf.placeholder(tf.float32, [None, 2], name="x")
    training = tf.placeholder_with_default(False, [], name="training")
    w = tf.get_variable("net/w", initializer=[[0.5, -0.5], [0.25, 1.0]])
    seen = tf.get_variable("net/seen", initializer=0.0, trainable=False)
    hidden = tf.while_loop(lambda i, h: i < 3, lambda i, h: (i + 1, tf.tanh(tf.matmul(h, w))), (0, x))[1]
    y = tf.identity(tf.cond(training, lambda: hidden * 0.9, lambda: hidden), name="y")
    count = tf.cond(training, lambda: tf.assign_add(seen, 1.0), lambda: tf.identity(seen))
    loss = tf.reduce_mean(tf.square(y - 0.5), name="loss")
    with tf.control_dependencies([count]):
        tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_or_create_global_step(), name="train")
    return x, y
