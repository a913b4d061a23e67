import tensorflow as tf


def descend(loss, weight):
    return tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=[weight])


def both(x, a, b):
    loss = tf.square(a * x + b - 1)
    return descend(loss, a), descend(loss, b)


x = tf.placeholder(tf.float32, [])
a, b = tf.Variable(2.0), tf.Variable(3.0)
move_a, move_b = both(x, a, b)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run(move_a, {x: 1})
        sess.run(move_b, {x: 2})
        print(sess.run(a), sess.run(b))
