"""Picks by its place a member of a collection that follows one whose input is not fed."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
tf.add_to_collection("shown", loss)
tf.add_to_collection("shown", gain * 3)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    # tfmigrate: not native: The run on line 12 needs this statement, but does not feed `x`.
    print(sess.run(tf.get_collection("shown")[1]))
