"""Feeds and fetches tensors by their names."""
import tensorflow as tf

from tf_support import trace


@trace.recorded
def build():
    celsius = trace.input(tf.float32, [None], name="celsius")
    with tf.name_scope("convert"):
        factor = tf.Variable(1.8, name="factor")
        tf.add(celsius * factor, 32.0, name="fahrenheit")


with trace.recording():
    build()
with trace.Weights():
    trace.initialize()
    convert_fahrenheit_step = trace.function(["celsius:0"], "convert/fahrenheit:0")
    print(convert_fahrenheit_step.numpy([0, 100]))
    fahrenheit = trace.by_name(tf.compat.v1.get_default_graph(), "convert/fahrenheit:0")
    fahrenheit_step = trace.function(["celsius:0"], fahrenheit)
    print(fahrenheit_step.numpy([37.5]))
