import re

import numpy as np
import tensorflow as tf

import scaling


class Model:
    def __init__(self, scaler):
        self.x = tf.placeholder(tf.float32, [None, 3])
        self.y = tf.placeholder(tf.float32, [None, 1])
        self.offset = tf.Variable(0.0, trainable=False)
        parts = {}
        for index in range(2):
            parts["%d" % index] = []
            for width in (2, 3):
                parts["%d" % index].append(tf.layers.dense(self.x, width))
            parts["%d" % index] = tf.concat(parts["%d" % index], 1)
        self.prediction = scaler.restore(tf.layers.dense(parts["0"] * parts["1"], 1)) + self.offset
        self.loss = tf.reduce_mean(tf.square(self.prediction - self.y))
        label = re.sub("tower_[0-9]*/", "", self.loss.op.name)
        tf.summary.scalar(label, self.loss)
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.shift = tf.assign_add(self.offset, 0.25)


def never_called(sess, model, xs):
    return sess.run(model.prediction, {model.x: xs})


def report(sess, model, xs, ys, own_session=False):
    if own_session:
        sess = tf.Session()
        tf.train.Saver().restore(sess, "model")
    print(sess.run(model.loss, {model.x: xs, model.y: ys}))


rng = np.random.RandomState(0)
xs, ys = rng.rand(6, 3), rng.rand(6, 1)
data = scaling.prepare({"x": xs, "y": ys})
model = Model(data["scaler"])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.write_graph(sess.graph.as_graph_def(), ".", "graph.pbtxt")
    for step in range(3):
        sess.run(model.train, {model.x: xs, model.y: ys})
        sess.run(model.shift.op)
        report(sess, model, xs, ys)
