"""Trains a model with a loop and a branch, then reads back its meta graph, its export and its frozen graph."""
import os
import tempfile

import tensorflow as tf

folder = tempfile.mkdtemp()
with tf.Session(graph=tf.Graph()) as sess:
    x = tf.placeholder(tf.float32, [None, 2], name="x")
    w = tf.get_variable("w", initializer=[[0.5, -0.5], [0.25, 1.0]])
    table = tf.get_variable("table", initializer=[[0.1, 0.2], [0.3, 0.4]])
    hidden = tf.while_loop(lambda i, h: i < 3, lambda i, h: (i + 1, tf.tanh(tf.matmul(h, w))), (0, x))[1]
    hidden += tf.nn.embedding_lookup(table, 1)
    y = tf.identity(tf.cond(x[0, 0] > 0, lambda: tf.matmul(hidden, w), lambda: hidden), name="y")
    train = tf.train.AdamOptimizer(0.1).minimize(tf.reduce_mean(tf.square(y - 0.5)))
    tf.add_to_collection("train", train)
    sess.run(tf.global_variables_initializer())
    sess.run(train, {x: [[1, 2]]})
    path = tf.train.Saver().save(sess, os.path.join(folder, "model"))
    tf.saved_model.simple_save(sess, os.path.join(folder, "export"), {"x": x}, {"y": y})
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph.as_graph_def(), ["y"])
with tf.Session(graph=tf.Graph()) as sess:
    tf.train.import_meta_graph(path + ".meta").restore(sess, path)
    sess.run(tf.get_collection("train"), {"x:0": [[1, 2]]})
    print(sess.run("y:0", {"x:0": [[1, 1]]}))
with tf.Session(graph=tf.Graph()) as sess:
    tf.saved_model.loader.load(sess, ["serve"], os.path.join(folder, "export"))
    print(sess.run("y:0", {"x:0": [[1, 1]]}))
with tf.Session(graph=tf.Graph()) as sess:
    print(sess.run(tf.import_graph_def(frozen, {"x:0": tf.constant([[1.0, 1.0]])}, ["y:0"])))
