"""Each turn builds on the tensor of the last."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        # tfmigrate: not native: Each turn of a loop adds to the graph of the last.
        loss = loss * 0.5
        print(sess.run(loss, {x: [1.0, 2.0]}))
