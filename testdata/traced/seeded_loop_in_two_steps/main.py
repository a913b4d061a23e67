import tensorflow as tf

x = tf.placeholder(tf.float32, [])
w = tf.Variable(1.0)


def turn(index, total):
    count = tf.cast(tf.random_uniform([], 0, 9, tf.int32, seed=2), tf.float32)
    return index + 1, total * w + count + tf.reduce_sum(tf.random_normal([3], seed=1))


_, total = tf.while_loop(lambda index, _: index < 3, turn, [0, x], parallel_iterations=1)
with tf.Session() as sess:
    sess.run(w.initializer)
    print("%.4f" % sess.run(total, {x: 1}))
    print("%.4f" % sess.run(2 * total, {x: 1}))
    slope = tf.gradients(total, w)[0]
    print("%.4f %.4f" % tuple(sess.run([total, slope], {x: 1})))
