import tensorflow as tf


def scores(x):
    w = tf.Variable([1.0, 2.0])
    plain = x * w
    with tf.control_dependencies([tf.assert_positive(x)]):
        logs = tf.log(x) * w
    return plain, logs, tf.check_numerics(tf.sqrt(x) * w, "roots")


x = tf.placeholder(tf.float32, [2])
plain, logs, roots = scores(x)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(plain, {x: [-1.0, 2.0]}))
    print(sess.run(roots, {x: [0.0, 2.0]}))
    print(sess.run(logs, {x: [1.0, 2.0]}))
