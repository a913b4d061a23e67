"""An initializer does not know the variables that are made after it."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [2])
gain = tf.Variable([0.5, 1.5])
loss = tf.reduce_mean(tf.square(gain * x - 2))
early = tf.global_variables_initializer()
count = tf.Variable(0.0)
advance = [gain.assign(gain * 2), count.assign_add(1.5)]

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(advance)
    # tfmigrate: not native: This initializes again, but not what was made after the initializer.
    sess.run(early)
    print(sess.run(gain), sess.run(count))
