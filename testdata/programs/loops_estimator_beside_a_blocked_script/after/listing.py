"""Lists the operations of the model."""
import tensorflow.compat.v1 as tf

import main

tf.disable_v2_behavior()

main.predict(tf.placeholder(tf.float32, [None, 2]))
# tfmigrate: not native: The method `get_operations` of a graph value is not handled.
print([op.type for op in tf.get_default_graph().get_operations()])
