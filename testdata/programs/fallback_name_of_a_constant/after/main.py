"""A tensor that depends on no input would be computed at once, and have no name."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

pair = tf.constant([1.0, 2.0], name="pair")
doubled = tf.add(pair, pair, name="doubled")
# tfmigrate: not native: The name or op of a constant tensor is used.
print(doubled.name)
with tf.Session() as sess:
    print(sess.run(doubled))
