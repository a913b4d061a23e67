"""Walks the graph's operations, which only exist in graph mode."""
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    hidden = tf.compat.v1.layers.dense(x, 3, tf.nn.relu)
    output = tf.compat.v1.layers.dense(hidden, 1, tf.nn.relu)

with trace.Weights() as weights:
    trace.initialize()
    for operation in weights.graph.get_operations():
        if operation.type == "Relu":
            outputs_step = trace.function([x], operation.outputs[0])
            print("%.5f" % outputs_step.numpy([[1.0, -2.0], [-1.0, 0.5]]).sum())
