import re

import numpy as np
import tensorflow as tf

import scaling

from tf_support import calls, checkpoints, layers, optimizers, summaries
from tf_support.weight_store import store


class Model:
    def __init__(self, scaler):
        self.x_spec = tf.TensorSpec([None, 3], tf.float32)
        self.y_spec = tf.TensorSpec([None, 1], tf.float32)
        self.offset = store.new(0.0, trainable=False)
        self.optimizer = store.add_optimizer(optimizers.GradientDescent(0.1))

        @store.repeatable
        def forward(x):
            parts = {}
            for index in range(2):
                parts["%d" % index] = []
                for width in (2, 3):
                    parts["%d" % index].append(layers.dense(x, width))
                parts["%d" % index] = tf.concat(parts["%d" % index], 1)
            return scaler.restore(layers.dense(parts["0"] * parts["1"], 1)) + self.offset

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def prediction(x):
            return forward(x)

        @calls.direct
        @tf.function(input_signature=[self.x_spec, self.y_spec], autograph=False)
        def loss(x, y):
            prediction = forward(x)
            return tf.reduce_mean(tf.square(prediction - y))

        @tf.function(input_signature=[self.x_spec, self.y_spec], autograph=False)
        def evaluate(x, y):
            prediction = forward(x)
            loss = tf.reduce_mean(tf.square(prediction - y))
            label = re.sub("tower_[0-9]*/", "", loss.op.name)
            summaries.scalar(label, loss)

        @calls.direct
        @tf.function(input_signature=[self.x_spec, self.y_spec], autograph=False)
        def train_step(x, y):
            prediction = forward(x)
            loss = tf.reduce_mean(tf.square(prediction - y))
            self.optimizer.minimize(loss)

        self.prediction = prediction
        self.loss = loss
        self.evaluate = evaluate
        self.train_step = train_step
        loss.get_concrete_function()  # creates the weights

    @calls.direct
    @tf.function(autograph=False)
    def shift(self):
        self.offset.assign_add(0.25)


def never_called(model, xs):
    return model.prediction(xs).numpy()


def report(sess, model, xs, ys, own_session=False):
    if own_session:
        checkpoints.Saver().restore("model")
    print(model.loss(xs, ys).numpy())


rng = np.random.RandomState(0)
xs, ys = rng.rand(6, 3), rng.rand(6, 1)
data = scaling.prepare({"x": xs, "y": ys})
model = Model(data["scaler"])
for step in range(3):
    model.train_step(xs, ys)
    model.shift()
    report(None, model, xs, ys)
