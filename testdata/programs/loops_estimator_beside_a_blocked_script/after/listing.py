"""Lists the operations of the model."""
# TODO(tfmigrate): Port it by hand, or undo the rewrite, remove what blocked it and rewrite again.
raise NotImplementedError("This file is still TensorFlow 1 code, and the rest of its program is now native.")
import tensorflow as tf

import main

main.predict(tf.placeholder(tf.float32, [None, 2]))
print([op.type for op in tf.get_default_graph().get_operations()])
