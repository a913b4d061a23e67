import tensorflow as tf


class Ranker:
    def __init__(self, inputs, labels, activation):
        self.inputs, self.labels = inputs, labels
        self.scores = getattr(tf.nn, activation)(tf.layers.dense(self.inputs, 1))
        self.loss = tf.reduce_mean(tf.square(self.scores - self.labels))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)
