"""Cuts its layers off the front of one vector, lists that for TensorBoard, and unpacks a model in one line."""
import tensorflow as tf
from tensorflow.contrib.tensorboard.plugins import projector


class Model:
    def __init__(self, widths):
        self.x = tf.placeholder(tf.float32, [None, widths[0]])
        self.flat = tf.Variable(tf.linspace(-1.0, 1.0, 9), name="flat")
        rest, hidden = self.flat, self.x
        for before, after in zip(widths, widths[1:]):
            hidden = tf.matmul(hidden, tf.reshape(rest[: before * after], [before, after]))
            rest = rest[before * after :]
        self.output = hidden


model = Model([int(width) for width in "231"])
x, output = model.x, model.output
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    config = projector.ProjectorConfig()
    config.embeddings.add().tensor_name = "flat"
    projector.visualize_embeddings(tf.summary.FileWriter("logs"), config)
    print(sess.run(output, {x: [[1.0, 2.0]]}))
