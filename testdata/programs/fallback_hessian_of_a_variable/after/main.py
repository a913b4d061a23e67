"""Takes second derivatives with respect to a variable."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
# tfmigrate: not native: `tf.hessians` no longer takes a variable.
curvature = tf.hessians(loss, gain)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(curvature, {x: [1.0, 2.0]})[0])
