"""Lists the operations of the model."""
import tensorflow as tf

import main

from tf_support import trace

with trace.recording():
    main.predict(trace.input(tf.float32, [None, 2]))
    print([op.type for op in tf.compat.v1.get_default_graph().get_operations()])
