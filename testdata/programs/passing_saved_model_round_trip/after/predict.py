import sys

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

with tf.Session(graph=tf.Graph()) as sess:
    # tfmigrate: not native: `tf.saved_model.loader.load` has no native rewrite
    tf.saved_model.loader.load(sess, ["serve"], sys.argv[1])
    print("guess %.5f" % sess.run("guess:0", {"x:0": [[2.0, 1.0]]})[0, 0])
