"""Feeds and fetches tensors by their names."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


def build():
    celsius = tf.placeholder(tf.float32, [None], name="celsius")
    with tf.name_scope("convert"):
        factor = tf.Variable(1.8, name="factor")
        tf.add(celsius * factor, 32.0, name="fahrenheit")


build()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    # tfmigrate: not native: This looks a tensor up by name, and nothing here holds it.
    print(sess.run("convert/fahrenheit:0", {"celsius:0": [0, 100]}))
    fahrenheit = tf.get_default_graph().get_tensor_by_name("convert/fahrenheit:0")
    print(sess.run(fahrenheit, {"celsius:0": [37.5]}))
