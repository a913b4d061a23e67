"""Cuts its layers off the front of one vector, lists that for TensorBoard, and unpacks a model in one line."""
import tensorflow as tf
import numpy as np
from tensorboard.plugins import projector

from tf_support import calls, summaries
from tf_support.weight_store import store

np.set_printoptions(legacy="1.25")


class Model:
    def __init__(self, widths):
        self.widths = widths
        self.x_spec = tf.TensorSpec([None, widths[0]], tf.float32)
        self.flat = store.new(tf.linspace(-1.0, 1.0, 9), name="flat")
        rest, hidden = self.flat, self.x_spec

    def forward(self, x):
        rest, hidden = self.flat, x
        for before, after in zip(self.widths, self.widths[1:]):
            hidden = tf.matmul(hidden, tf.reshape(rest[: before * after], [before, after]))
            rest = rest[before * after :]
        return hidden


model = Model([int(width) for width in "231"])
x = model.x_spec


@calls.step(x)
def output(x):
    output_tensor = model.forward(x)
    return output_tensor


config = projector.ProjectorConfig()
config.embeddings.add().tensor_name = "flat"
projector.visualize_embeddings(summaries.FileWriter("logs"), config)
print(output([[1.0, 2.0]]).numpy())
