import numpy as np
import tensorflow as tf
from tf_support import weight_store  # noqa: F401 (importing it switches the store on)

from tf_support import calls, cell_wrappers, cells, contrib_cells, initializers, rnn, seq2seq
from tf_support.weight_store import store

x_spec = tf.TensorSpec([2, 3, 2], tf.float32)
with store.scope("net", initializer=initializers.Constant(0.3)):
    cell = cell_wrappers.MultiRNNCell([cells.LSTMCell(2), contrib_cells.LSTMBlockCell(2)])
    print(len(cell._cells), cell._state_is_tuple)
    start = tuple(inner.zero_state(2, tf.float32) for inner in cell._cells)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    with store.scope("net", initializer=initializers.Constant(0.3)):
        outputs, _ = rnn.dynamic_rnn(cell, x, initial_state=start)
    return seq2seq.sequence_loss(outputs * [1.0, 3.0], tf.ones([2, 3], tf.int32), tf.ones([2, 3]))


loss.get_concrete_function()  # creates the weights

print(loss(np.arange(12).reshape(2, 3, 2) / 5).numpy())
