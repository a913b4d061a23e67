"""Session helpers as libraries of reinforcement learning have them."""
import tensorflow as tf

INITIALIZED = set()


def get_session():
    sess = tf.get_default_session()
    if sess is None:
        sess = tf.InteractiveSession(graph=tf.Graph(), config=tf.ConfigProto(allow_soft_placement=True))
    return sess


def initialize():
    new = set(tf.global_variables()) - INITIALIZED
    get_session().run(tf.variables_initializer(new))
    INITIALIZED.update(new)


class Function(object):
    def __init__(self, inputs, outputs, updates=()):
        self.inputs, self.outputs = inputs, list(outputs) + [tf.group(*updates)]

    def __call__(self, *values, **kw):
        feed_dict = dict(zip(self.inputs, values))
        feed_dict.update(kw.get("feed_dict", {}))
        return get_session().run(self.outputs, feed_dict=feed_dict)[:-1]
