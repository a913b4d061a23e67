"""With no Saver of its own, the import restores copies of the variables, and the program's own stay as they are."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

with tf.Graph().as_default(), tf.Session() as sess:
    tf.Variable(2.5, name="gain")
    sess.run(tf.global_variables_initializer())
    tf.train.Saver().save(sess, "./first")

gain = tf.Variable(0.5, name="gain")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    # tfmigrate: not native: `tf.train.import_meta_graph` has no native rewrite
    tf.train.import_meta_graph("./first.meta").restore(sess, "./first")
    print(sess.run(gain))
