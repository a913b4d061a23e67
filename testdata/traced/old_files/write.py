"""Wrote `stored` on TensorFlow 1.15, with reference variables and old control flow."""
import tensorflow as tf

import model

x, y = model.build()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        sess.run("train", {x: [[1, 2]], "training:0": True})
    tf.saved_model.simple_save(sess, "stored/export", {"x": x}, {"y": y})
    tf.train.Saver().save(sess, "stored/model", write_state=False)
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])
    tf.train.write_graph(frozen, "stored", "frozen.pb", as_text=False)
