"""Has a training op for each of several tasks, and picks among them as it runs."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
gain = tf.Variable(0.5)
loss = tf.reduce_mean(tf.square(gain * x - 2))


def descent(rate):
    return tf.train.GradientDescentOptimizer(rate).minimize(loss)


quick, slow = descent(0.1), descent(0.01)
weighted = [tf.train.GradientDescentOptimizer(0.02).minimize(loss * (task + 1)) for task in range(3)]
by_name = {}
for name, rate in (("coarse", 0.2), ("fine", 0.05)):
    by_name[name] = tf.train.AdamOptimizer(rate).minimize(loss)

feed = {x: [1.0, 2.0]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(quick, feed)
    print(sess.run(gain))
    sess.run(slow, feed)
    print(sess.run(gain))
    sess.run(weighted[0], feed)
    print(sess.run(gain))
    sess.run(weighted[2], feed)
    print(sess.run(gain))
    for turn in range(4):
        sess.run(weighted[turn % 3], feed)
        print(sess.run(gain))
    for name in ("coarse", "fine", "fine", "coarse"):
        _, value = sess.run([by_name[name], loss], feed)
        print(value)
