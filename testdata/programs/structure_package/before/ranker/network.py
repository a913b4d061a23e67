import collections

import tensorflow as tf

Network = collections.namedtuple("Network", "placeholders loss update")


def score(items):
    with tf.variable_scope("score", reuse=tf.AUTO_REUSE):
        return tf.layers.dense(items, 1, use_bias=False, name="linear")


def build(features):
    placeholders = {
        "better": tf.placeholder(tf.float32, [None, features]),
        "worse": tf.placeholder(tf.float32, [None, features]),
        "margin": tf.placeholder_with_default(1.0, []),
    }
    gap = score(placeholders["better"]) - score(placeholders["worse"])
    loss = tf.reduce_mean(tf.nn.softplus(placeholders["margin"] - gap))
    return Network(placeholders, loss, tf.train.AdagradOptimizer(0.3).minimize(loss))
