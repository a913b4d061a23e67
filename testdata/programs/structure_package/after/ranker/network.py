import collections

import tensorflow as tf

from tf_support import calls, layers, optimizers, scopes
from tf_support.weight_store import store

Network = collections.namedtuple("Network", "placeholders loss update")


def score(items):
    with store.scope("score", reuse=scopes.AUTO_REUSE):
        return layers.dense(items, 1, use_bias=False, name="linear")


def build(features):
    placeholders = {
        "better": tf.TensorSpec([None, features], tf.float32),
        "worse": tf.TensorSpec([None, features], tf.float32),
        "margin": tf.TensorSpec([], tf.float32),
    }
    optimizer = optimizers.Adagrad(0.3)

    @calls.step(placeholders['better'], placeholders['worse'], placeholders['margin'])
    def train_step(better, worse, margin=1.0):
        gap = score(better) - score(worse)
        loss = tf.reduce_mean(tf.nn.softplus(margin - gap))
        optimizer.minimize(loss)
        return None, loss

    train_step.get_concrete_function()  # creates the weights

    return Network(placeholders, None, None), train_step
