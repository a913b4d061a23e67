"""Gets `tf` from another file's star, well below its own first import, and walks the graph."""
import os

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

from model import *

tf.disable_v2_behavior()

with tf.Session() as sess:
    # tfmigrate: not native: The method `get_operations` of a graph value is not handled.
    print(sess.run(total, {x: [1.0, 2.0]}), len(sess.graph.get_operations()) > 0)
