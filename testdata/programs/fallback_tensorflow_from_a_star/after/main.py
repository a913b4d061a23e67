"""Gets `tf` from another file's star, well below its own first import, and walks the graph."""
import os

from tf_support import trace

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

from model import *

with trace.Weights() as weights:
    total_step = trace.function([x], total)
    print(total_step.numpy([1.0, 2.0]), len(weights.graph.get_operations()) > 0)
