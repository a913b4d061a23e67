import numpy as np
import tensorflow as tf


class Scorer(object):
    def __init__(self, rows, mask=None):
        if mask is None:
            mask = tf.ones([rows.shape[1].value])
        weights = tf.get_variable("weights", initializer=tf.constant([0.5, -0.25, 1.0]))
        self.scores = tf.reduce_sum(rows * mask * weights, reduction_indices=1)


def model_fn(features, labels, mode):
    scorer = Scorer(features, tf.constant([1.0, 0.0, 2.0]))
    print(mode)
    loss = tf.reduce_mean(tf.square(scorer.scores - labels))
    train_op = tf.train.GradientDescentOptimizer(0.01).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op)


def input_fn():
    rows = np.arange(12, dtype=np.float32).reshape(4, 3) / 4
    return tf.data.Dataset.from_tensors((rows, rows[:, 0])).repeat(3)


estimator = tf.estimator.Estimator(model_fn)
for _ in range(2):
    estimator.train(input_fn)
    print(estimator.evaluate(input_fn)["loss"])
