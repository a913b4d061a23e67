"""A layer that a setting leaves out must not count in the names of later ones, nor be looked for in the table."""
import os
import sys
import tempfile

import tensorflow as tf

from tf_support import calls, checkpoints, layers

x_spec = tf.TensorSpec([None, 2], tf.float32)


@calls.step(x_spec)
def out(x):
    h = x
    if len(sys.argv) > 1:
        h = layers.dense(h, 2)
    return layers.dense(h, 1)


out.get_concrete_function()  # creates the weights

saver = checkpoints.Saver()
path = tempfile.mkdtemp() + "/model"
print(os.path.exists(path + '.index'))
saver.save(path)
print(os.path.exists(path + '.index'), tf.train.list_variables(path))
print("%.5f" % out([[1.0, 2.0]]).numpy()[0, 0])
