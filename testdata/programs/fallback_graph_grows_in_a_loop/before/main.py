"""Each turn builds on the tensor of the last."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        loss = loss * 0.5
        print(sess.run(loss, {x: [1.0, 2.0]}))
