"""Saves a graph with its weights, and loads it without the code that built it."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None], name="x")
gain = tf.Variable(2.5, name="gain")
tf.add_to_collection("output", gain * x)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.Saver().save(sess, "./amplifier")

tf.reset_default_graph()
with tf.Session() as sess:
    # tfmigrate: not native: `tf.train.import_meta_graph` has no native rewrite
    tf.train.import_meta_graph("amplifier.meta").restore(sess, "./amplifier")
    print(sess.run(tf.get_collection("output")[0], {"x:0": [1.0, -2.0]}))
