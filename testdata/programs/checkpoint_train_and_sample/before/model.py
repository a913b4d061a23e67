import tensorflow as tf


class Bigrams(object):
    """Predicts the next symbol from the last one."""

    def __init__(self, symbols, training=True):
        self.current = tf.placeholder(tf.int32, [None])
        with tf.variable_scope("bigrams"):
            table = tf.get_variable("table", [symbols, 3])
            readout = tf.get_variable("readout", [3, symbols], initializer=tf.random_normal_initializer(stddev=0.3))
        logits = tf.matmul(tf.nn.embedding_lookup(table, self.current), readout)
        self.probabilities = tf.nn.softmax(logits)
        if not training:
            return
        self.following = tf.placeholder(tf.int32, [None])
        self.cost = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=self.following, logits=logits))
        self.step = tf.train.get_or_create_global_step()
        self.train_op = tf.train.AdamOptimizer(0.1).minimize(self.cost, global_step=self.step)

    def predict(self, sess, symbol):
        return sess.run(self.probabilities, {self.current: [symbol]})[0]
