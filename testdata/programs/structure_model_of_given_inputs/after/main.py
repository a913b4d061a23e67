import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, checkpoints, collected, feeds, optimizers, tracing, updates
from tf_support.weight_store import store

COUNTS = {}


class Mix:
    def __init__(self, rows, columns, inputs):
        COUNTS["mix"] = COUNTS.get("mix", 0) + 1
        self.scale = inputs["scale"]
        with store.scope("mix_%d" % COUNTS["mix"]):
            self.weights = store.new(np.linspace(-1, 1, rows * columns, dtype="f").reshape(rows, columns))

    def __call__(self, values):
        return tf.tanh(tf.matmul(values, self.weights)) * self.scale


class Stack:
    def __init__(self, name, inputs):
        self.name, self.inputs = name, inputs
        self.parts = []
        self.loss = 0

    def assemble(self):
        with store.scope(self.name):
            self.add_parts()
        values = self.inputs["x"]
        for part in self.parts:
            values = part(values)
        self.own = store.collection(collected.GraphKeys.GLOBAL_VARIABLES, scope=self.name)
        self.loss += tf.reduce_mean(tf.square(values - self.inputs["y"]))
        self.update = store.add_optimizer(optimizers.Adam(0.1)).deferred_minimize(self.loss)

    def save(self, sess):
        checkpoints.Saver(self.own).save(self.name)


class Shallow(Stack):
    def __init__(self, inputs):
        Stack.__init__(self, "shallow", inputs)
        self.assemble()

    def add_parts(self):
        self.parts.append(Mix(3, 2, self.inputs))


class Deep(Stack):
    def __init__(self, inputs):
        Stack.__init__(self, "deep", inputs)
        self.assemble()

    def add_parts(self):
        self.parts.append(Mix(3, 4, self.inputs))
        self.parts.append(Mix(4, 2, self.inputs))


inputs = {
    "x": tf.TensorSpec([None, 3], tf.float32),
    "y": tf.TensorSpec([None, 2], tf.float32),
    "scale": tf.TensorSpec([], tf.float32),
}
kind = Deep if sys.argv[1] == "deep" else Shallow


@tracing.once
def build_model(x, y, scale):
    return kind({'x': x, 'y': y, 'scale': scale})


@calls.direct
@tf.function(input_signature=[inputs['x'], inputs['y'], inputs['scale']], autograph=False)
def train_step(x, y, scale=1.0):
    model = build_model(x, y, scale)
    updates.apply_updates(model.update)
    return None, model.loss


@calls.direct
@tf.function(input_signature=[inputs['x'], inputs['y'], inputs['scale']], autograph=False)
def compute_loss(x, y, scale=1.0):
    model = build_model(x, y, scale)
    return model.loss


train_step.get_concrete_function()  # creates the weights

feed = {"x": np.eye(3), "y": np.eye(3, 2)}
for step in range(3):
    print(feeds.to_numpy(train_step(**feeds.arguments(train_step, {"scale": 0.5, **feed})))[1], compute_loss(**feed).numpy())
