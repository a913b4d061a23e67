import sys

import tensorflow as tf

from tf_support import old_numpy, trace

with trace.Weights() as weights:
    trace.import_meta_graph(sys.argv[1] + ".meta").restore(sys.argv[1])
    x = weights.graph.get_tensor_by_name("x:0")
    guess = weights.graph.get_tensor_by_name("guess:0")
    guess_step = trace.function([x], guess)
    print("guess %.5f" % old_numpy.number(guess_step.numpy([[2.0, 1.0]])[0, 0]))
