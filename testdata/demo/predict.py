"""Classifies a few points with a graph that TensorFlow 1.15 froze."""
import os

import tensorflow as tf


class Predictor(object):
    def __init__(self, path):
        graph_def = tf.GraphDef()
        with tf.gfile.GFile(path, "rb") as file:
            graph_def.ParseFromString(file.read())
        graph = tf.Graph()
        with graph.as_default():
            tf.import_graph_def(graph_def, name="")
        self.points = graph.get_tensor_by_name("points:0")
        self.logits = graph.get_tensor_by_name("logits/BiasAdd:0")
        self.sess = tf.Session(graph=graph)

    def predict(self, points):
        return self.sess.run(self.logits, {self.points: points})


if __name__ == "__main__":
    predictor = Predictor(os.path.join(os.path.dirname(__file__), "frozen.pb"))
    for logits in predictor.predict([[0.3, 0.4], [-0.5, 0.1], [0.2, -0.7]]):
        print("class %d, logit %.3f" % (logits.argmax(), logits.max()))
