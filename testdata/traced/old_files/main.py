"""Reads what TensorFlow 1.15 wrote, and goes on training."""
import tensorflow as tf

import model

ROWS = [[1.0, 2.0]]


def resume(sess, saver):
    saver.restore(sess, "stored/model")
    for _ in range(2):
        print(sess.run(["train", "loss:0"], {"x:0": ROWS, "training:0": True})[1])
    print(sess.run(["net/seen:0", "global_step:0", "net/w/read:0"]))
    w = sess.graph.get_tensor_by_name("net/w:0")
    print(sess.run(tf.matmul(w, w)))


with tf.Session(graph=tf.Graph()) as sess:
    model.build()
    resume(sess, tf.train.Saver())
for _ in range(2):
    with tf.Session(graph=tf.Graph()) as sess:
        resume(sess, tf.train.import_meta_graph("stored/model.meta"))
with tf.Session(graph=tf.Graph()) as sess:
    signature = tf.saved_model.loader.load(sess, ["serve"], "stored/export").signature_def["serving_default"]
    print(sess.run(signature.outputs["y"].name, {signature.inputs["x"].name: ROWS}))
with tf.Session(graph=tf.Graph()) as sess, open("stored/frozen.pb", "rb") as source:
    tf.import_graph_def(tf.GraphDef.FromString(source.read()), name="")
    print(sess.run("y:0", {"x:0": ROWS}))
