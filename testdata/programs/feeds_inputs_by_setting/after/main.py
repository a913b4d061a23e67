import sys

import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


class Model:
    def __init__(self, kind):
        self.kind = kind
        self.make_inputs()
        self.make_scores()
        self.loss = tf.reduce_mean(tf.square(self.scores - self.labels))
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(self.loss)

    @trace.recorded
    def make_inputs(self):
        if self.kind == "dense":
            self.features = trace.input(tf.float32, [2, 2])
        if self.kind == "ids":
            self.ids = trace.input(tf.int32, [2])
        self.labels = trace.input(tf.float32, [2, 1])

    def make_scores(self):
        if self.kind == "dense":
            self.scores = tf.compat.v1.layers.dense(self.features, 1)
        if self.kind == "ids":
            self.scores = tf.gather(tf.compat.v1.get_variable("table", [3, 1]), self.ids)
        self.scores = tf.compat.v1.cond(tf.reduce_sum(self.scores) > 9, lambda: -self.scores, lambda: self.scores) * 2 - 1


with trace.recording():
    model = Model(sys.argv[1])
    feed = {model.labels: np.ones((2, 1))}
    if sys.argv[1] == "dense":
        feed[model.features] = np.eye(2)
    else:
        feed[model.ids] = [2, 0]
with trace.Weights():
    trace.initialize()
    train_step = trace.function(dict, [model.train, model.loss])
    for _ in range(2):
        print(train_step.numpy(feed)[1])
