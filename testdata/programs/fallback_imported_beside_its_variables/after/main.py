"""With no Saver of its own, the import restores copies of the variables, and the program's own stay as they are."""
import tensorflow as tf

from tf_support import trace

with tf.Graph().as_default(), trace.Weights():
    tf.Variable(2.5, name="gain")
    trace.initialize()
    trace.Saver().save("./first")

with trace.recording():
    gain = tf.Variable(0.5, name="gain")
with trace.Weights():
    trace.initialize()
    trace.import_meta_graph("./first.meta").restore("./first")
    print(trace.evaluate(gain))
