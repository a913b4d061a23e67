import sys

import numpy as np
import tensorflow as tf
import keras

from tf_support import feeds, tracing


class Model(keras.layers.Layer):
    def __init__(self, kind):
        super().__init__()
        self.kind = kind
        self.make_inputs()
        self.make_scores()
        self.optimizer = keras.optimizers.SGD(0.1)
        self.train_step = tracing.with_inputs([
            self.labels_spec,
            self.features_spec,
            self.ids_spec,
        ])(self.train_step)

    def train_step(self, labels, features=None, ids=None):
        with tf.GradientTape() as tape:
            scores = self.forward(features, ids)
            loss = tf.reduce_mean(tf.square(scores - labels))
        self.optimizer.apply(tape.gradient(loss, self.trainable_variables), self.trainable_variables)
        return None, loss

    def make_inputs(self):
        self.features_spec = None
        if self.kind == "dense":
            self.features_spec = tf.TensorSpec([2, 2], tf.float32)
        self.ids_spec = None
        if self.kind == "ids":
            self.ids_spec = tf.TensorSpec([2], tf.int32)
        self.labels_spec = tf.TensorSpec([2, 1], tf.float32)

    def make_scores(self):
        if self.kind == "dense":
            self.scores_dense = keras.layers.Dense(1)
        if self.kind == "ids":
            self.scores_weight = keras.Variable(keras.initializers.GlorotUniform(), shape=[3, 1], name="table")

    def forward(self, features, ids):
        if self.kind == "dense":
            scores = self.scores_dense(features)
        if self.kind == "ids":
            scores = tf.gather(self.scores_weight, ids)
        return tf.cond(tf.reduce_sum(scores) > 9, lambda: -scores, lambda: scores) * 2 - 1


model = Model(sys.argv[1])
feed = {"labels": np.ones((2, 1))}
if sys.argv[1] == "dense":
    feed["features"] = np.eye(2)
else:
    feed["ids"] = [2, 0]
for _ in range(2):
    print(feeds.to_numpy(model.train_step(**feed))[1])
