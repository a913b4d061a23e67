import tensorflow as tf


def forward(features):
    x = tf.placeholder(tf.float32, [None, features])
    hidden = tf.layers.dense(x, 3, tf.nn.relu, name="hidden")
    return x, tf.layers.dense(hidden, 1, name="out")
