"""Takes second derivatives with respect to a variable."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
curvature = tf.hessians(loss, gain)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(curvature, {x: [1.0, 2.0]})[0])
