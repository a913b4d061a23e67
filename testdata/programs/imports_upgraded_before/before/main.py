"""Went through tf_upgrade_v2 and the usual fix by hand."""
import tensorflow as tf

tf.compat.v1.disable_v2_behavior()

x = tf.compat.v1.placeholder(tf.float32, [None])
level = tf.compat.v1.get_variable("level", initializer=2.0)
loss = tf.reduce_mean(input_tensor=tf.math.squared_difference(x, level))
train = tf.compat.v1.train.GradientDescentOptimizer(0.2).minimize(loss)

with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train], {x: [0.0, 1.0, -0.5]})[0])
