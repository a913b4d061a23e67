import tensorflow as tf

from tf_support import calls, initializers, optimizers
from tf_support.weight_store import store


class Bigrams(object):
    """Predicts the next symbol from the last one."""

    def __init__(self, symbols, training=True):
        self.current_spec = tf.TensorSpec([None], tf.int32)
        with store.scope("bigrams"):
            table = store.get("table", [symbols, 3])
            readout = store.get("readout", [3, symbols], initializer=initializers.RandomNormal(stddev=0.3))

        @calls.direct
        @tf.function(input_signature=[self.current_spec], autograph=False)
        def probabilities(current):
            logits = tf.matmul(tf.nn.embedding_lookup(table, current), readout)
            return tf.nn.softmax(logits)

        self.probabilities = probabilities

        if not training:
            return
        self.following_spec = tf.TensorSpec([None], tf.int32)
        self.step = store.get_or_create_global_step()
        self.optimizer = store.add_optimizer(optimizers.Adam(0.1))

        @calls.direct
        @tf.function(input_signature=[self.current_spec, self.following_spec], autograph=False)
        def train_step(current, following):
            logits = tf.matmul(tf.nn.embedding_lookup(table, current), readout)
            cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=following, logits=logits))
            self.optimizer.minimize(cost, global_step=self.step)
            return cost

        self.train_step = train_step

    def predict(self, symbol):
        return self.probabilities([symbol]).numpy()[0]
