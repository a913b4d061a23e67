"""Assignments as the only updates, and an initializer that runs twice."""
import tensorflow as tf

count = tf.Variable(0, name="count")
total = tf.Variable(1.5, name="total")
amount = tf.placeholder(tf.float32, [])
increment = tf.assign_add(count, 1)
with tf.control_dependencies([increment]):
    deposit = tf.assign(total, total * 1.1 + amount)
halve = total.assign(total / 2)
init = tf.global_variables_initializer()

with tf.Session() as sess:
    sess.run(init)
    for value in (1.0, 2.0, 3.0):
        print("%.4f" % sess.run(deposit, {amount: value}), sess.run(count))
    sess.run(halve)
    print("%.4f" % sess.run(total))
    sess.run(init)
    print("%.4f" % sess.run(total), sess.run(count))
