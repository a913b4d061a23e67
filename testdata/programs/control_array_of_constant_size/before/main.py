"""A TensorArray that depends on no input is filled by a loop that does."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [])
powers = tf.TensorArray(tf.float32, size=3)
_, filled = tf.while_loop(lambda i, _: i < 3, lambda i, a: (i + 1, a.write(i, x ** tf.to_float(i))), (0, powers))
stacked = filled.stack()

with tf.Session() as sess:
    print(sess.run(stacked, {x: 1.5}))
