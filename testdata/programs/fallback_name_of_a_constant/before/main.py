"""A tensor that depends on no input would be computed at once, and have no name."""
import tensorflow as tf

pair = tf.constant([1.0, 2.0], name="pair")
doubled = tf.add(pair, pair, name="doubled")
print(doubled.name)
with tf.Session() as sess:
    print(sess.run(doubled))
