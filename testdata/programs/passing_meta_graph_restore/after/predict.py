import sys

import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

with tf.Session() as sess:
    # tfmigrate: not native: `tf.train.import_meta_graph` has no native rewrite
    tf.train.import_meta_graph(sys.argv[1] + ".meta").restore(sess, sys.argv[1])
    x = sess.graph.get_tensor_by_name("x:0")
    guess = sess.graph.get_tensor_by_name("guess:0")
    print("guess %.5f" % sess.run(guess, {x: [[2.0, 1.0]]})[0, 0])
