"""A reference variable was read when it was used, and a fetched one after the whole step."""
import tensorflow as tf

w = tf.Variable(1.0)
follower = tf.Variable(w * 3)
step = tf.train.get_or_create_global_step()
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.square(w - 3), step)
count = tf.Variable(0.0)
early = tf.identity(count)
bump = tf.assign_add(count, 1.0)
with tf.control_dependencies([bump]):
    late = early + 0.0
both = count + bump
flag = tf.placeholder(tf.bool, [])
maybe = tf.cond(flag, lambda: tf.assign_add(follower, 1.0), lambda: follower * 1.0)
total = tf.Variable(0.5)
total += w
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sum(sess.run([train, step])[1] == done + 1 for done in range(100)))
    print(sess.run(late), sess.run(both), sess.run([bump, early]))
    print(sess.run([maybe, follower], {flag: True}), sess.run([maybe, follower], {flag: False}))
    print(sess.run(total), sess.run(total, {w: 10.0}), sess.run(w))
