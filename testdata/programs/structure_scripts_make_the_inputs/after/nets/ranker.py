import tensorflow as tf

from tf_support import layers, optimizers
from tf_support.weight_store import store


class Ranker:
    def __init__(self, inputs, labels, activation):
        self.inputs, self.labels = inputs, labels
        self.scores = getattr(tf.nn, activation)(layers.dense(self.inputs, 1))
        self.loss = tf.reduce_mean(tf.square(self.scores - self.labels))
        self.train = store.add_optimizer(optimizers.GradientDescent(0.1)).minimize(self.loss)
