"""Walks the graph's operations, which only exist in graph mode."""
import os

os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

from tf_support import stand_ins

tf.disable_v2_behavior()
stand_ins.for_layers()

x = tf.placeholder(tf.float32, [None, 2])
hidden = tf.layers.dense(x, 3, tf.nn.relu)
output = tf.layers.dense(hidden, 1, tf.nn.relu)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    # tfmigrate: not native: The method `get_operations` of a graph value is not handled.
    for operation in sess.graph.get_operations():
        if operation.type == "Relu":
            print("%.5f" % sess.run(operation.outputs[0], {x: [[1.0, -2.0], [-1.0, 0.5]]}).sum())
