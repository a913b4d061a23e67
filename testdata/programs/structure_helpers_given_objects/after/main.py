import re

import numpy as np
import tensorflow as tf

import scaling

from tf_support import stand_ins, trace

stand_ins.for_layers()


class Model:
    @trace.recorded
    def __init__(self, scaler):
        self.x = trace.input(tf.float32, [None, 3])
        self.y = trace.input(tf.float32, [None, 1])
        self.offset = tf.Variable(0.0, trainable=False)
        parts = {}
        for index in range(2):
            parts["%d" % index] = []
            for width in (2, 3):
                parts["%d" % index].append(tf.compat.v1.layers.dense(self.x, width))
            parts["%d" % index] = tf.concat(parts["%d" % index], 1)
        self.prediction = scaler.restore(tf.compat.v1.layers.dense(parts["0"] * parts["1"], 1)) + self.offset
        self.loss = tf.reduce_mean(tf.square(self.prediction - self.y))
        label = re.sub("tower_[0-9]*/", "", self.loss.op.name)
        tf.compat.v1.summary.scalar(label, self.loss)
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.shift = tf.compat.v1.assign_add(self.offset, 0.25)


def never_called(weights, model, xs):
    never_called_step = weights.function([model.x], model.prediction)
    return never_called_step.numpy(xs)


@trace.recorded
def report(weights, model, xs, ys, own_session=False):
    if own_session:
        weights = trace.Weights()
        trace.Saver().restore(weights, "model")
    report_step = weights.function([model.x, model.y], model.loss)
    print(report_step.numpy(xs, ys))


rng = np.random.RandomState(0)
xs, ys = rng.rand(6, 3), rng.rand(6, 1)
data = scaling.prepare({"x": xs, "y": ys})
with trace.recording():
    model = Model(data["scaler"])
with trace.Weights() as weights:
    weights.initialize()
    tf.io.write_graph(weights.graph.as_graph_def(), ".", "graph.pbtxt")
    train_step = weights.function([model.x, model.y], model.train)
    op_step = weights.function([], model.shift.op)
    for step in range(3):
        train_step(xs, ys)
        op_step()
        report(weights, model, xs, ys)
