"""Lists the operations of the model."""
import tensorflow as tf

import main

main.predict(tf.placeholder(tf.float32, [None, 2]))
print([op.type for op in tf.get_default_graph().get_operations()])
