import tensorflow as tf
import keras

from tf_support import calls, initializers, optimizers


class Bigrams(keras.Model):
    """Predicts the next symbol from the last one."""

    def __init__(self, symbols, training=True):
        super().__init__()
        self.table = keras.Variable(keras.initializers.GlorotUniform(), shape=[symbols, 3], name="table")
        self.readout = keras.Variable(initializers.RandomNormal(stddev=0.3), shape=[3, symbols], name="readout")
        if not training:
            return
        self.step = keras.Variable(0, dtype="int64", trainable=False, name="global_step")
        self.optimizer = optimizers.Adam(0.1)

    def call(self, current):
        return tf.matmul(tf.nn.embedding_lookup(self.table, current), self.readout)

    @calls.step(tf.TensorSpec([None], tf.int32))
    def probabilities(self, current):
        logits = self(current)
        return tf.nn.softmax(logits)

    @calls.step(tf.TensorSpec([None], tf.int32), tf.TensorSpec([None], tf.int32))
    def train_step(self, current, following):
        logits = self(current)
        cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=following, logits=logits))
        self.optimizer.minimize(cost, global_step=self.step, var_list=self.trainable_variables)
        return cost

    def predict(self, symbol):
        return self.probabilities([symbol]).numpy()[0]

    def checkpoint_names(self):
        """The weights, by their names in checkpoints."""
        return {
            "bigrams/table": self.table,
            "bigrams/readout": self.readout,
            "global_step": self.step,
        }
