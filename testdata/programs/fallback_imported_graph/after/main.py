"""Saves a graph with its weights, and loads it without the code that built it."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None], name="x")
    gain = tf.Variable(2.5, name="gain")
    tf.compat.v1.add_to_collection("output", gain * x)
with trace.Weights():
    trace.initialize()
    trace.Saver().save("./amplifier")

trace.reset()
with trace.Weights():
    trace.import_meta_graph("amplifier.meta").restore("./amplifier")
    print(trace.function(["x:0"], tf.compat.v1.get_collection("output")[0]).numpy([1.0, -2.0]))
