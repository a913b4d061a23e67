"""Trains the demo's classifier on TF 1.15 ($TF1_PYTHON), and freezes it for the demo's predictor."""

import os
import subprocess
from pathlib import Path

FREEZE = """
import tensorflow as tf
from data import spirals
from model import Classifier

tf.set_random_seed(0)
model = Classifier(16, 3, 0.01)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(200):
        model.train(sess, *spirals(64, 3, step))
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["logits/BiasAdd"])
tf.io.write_graph(frozen, ".", "frozen.pb", as_text=False)
"""

if __name__ == "__main__":
    demo = Path(__file__).parents[2] / "testdata/demo"
    subprocess.run([os.environ["TF1_PYTHON"], "-B", "-c", FREEZE], cwd=demo, check=True)
