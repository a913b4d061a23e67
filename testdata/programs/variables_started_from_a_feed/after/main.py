"""Keeps a table out of the graph's definition: its initializer is fed the value."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected
from tf_support.weight_store import store

given = tf.zeros([3, 2], tf.float32)
table = store.new(given, trainable=False, name="table", collections=[collected.GraphKeys.GLOBAL_VARIABLES, "fed_0"])
ids_spec = tf.TensorSpec([None], tf.int32)


@calls.direct
@tf.function(input_signature=[ids_spec], autograph=False)
def rows(ids):
    return tf.gather(table, ids)


# the table comes in here
store.collection("fed_0")[-1].assign(np.arange(6).reshape(3, 2) / 4)
print(rows([2, 0]).numpy())
