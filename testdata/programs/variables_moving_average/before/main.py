"""A moving average of the weights, and losses gathered in a collection."""
import tensorflow as tf


def decayed(name, values, decay):
    variable = tf.Variable(values, name=name)
    tf.add_to_collection("losses", decay * tf.nn.l2_loss(variable))
    return variable


x = tf.placeholder(tf.float32, [2])
scale = decayed("scale", [1.0, 2.0], 0.1)
shift = decayed("shift", [0.5], 0.2)
tf.add_to_collection("losses", tf.reduce_sum(tf.square(scale * x + shift)))
total = tf.add_n(tf.get_collection("losses"))
descend = tf.train.GradientDescentOptimizer(0.1).minimize(total)
averages = tf.train.ExponentialMovingAverage(0.7)
with tf.control_dependencies([descend]):
    train_op = averages.apply([scale, shift])
smooth = averages.average(scale) * x + averages.average(shift)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        sess.run(train_op, {x: [1.0, -0.5]})
        print("%.5f" % sess.run(total, {x: [1.0, -0.5]}), sess.run(smooth, {x: [1.0, 1.0]}))
