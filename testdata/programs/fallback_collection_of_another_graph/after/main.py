import tensorflow as tf

from tf_support import trace

with trace.recording():
    other = tf.Graph()
    with other.as_default():
        tf.Variable(1.0, name="a")
    b = tf.Variable(2.0, name="b")
    print([v.name for v in other.get_collection("variables")])
with trace.Weights():
    trace.initialize()
    print(trace.evaluate(b))
