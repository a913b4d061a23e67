import sys

import tensorflow as tf

from tf_support import trace

with trace.recording():
    with trace.Weights(graph=tf.Graph()) as weights:
        tf.compat.v1.saved_model.loader.load(trace.runner(weights), ["serve"], sys.argv[1])
        guess_step = trace.function(["x:0"], "guess:0")
        print("guess %.5f" % guess_step.numpy([[2.0, 1.0]])[0, 0])
