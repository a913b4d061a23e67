"""The cell holds a placeholder, and its state is fed from the second step on."""
import numpy as np
import tensorflow as tf
from tf_support import weight_store  # noqa: F401 (importing it switches the store on)

from tf_support import cell_wrappers, cells, feeds, optimizers, rnn, tracing

x_spec = tf.TensorSpec([None, 3, 2], tf.float32)
keep_spec = tf.TensorSpec([], tf.float32)
optimizer = optimizers.Adam(0.1)


def compute_start(start, x, keep):
    cell = cell_wrappers.DropoutWrapper(cells.BasicLSTMCell(3), output_keep_prob=keep)
    if start is None:
        start = cell.zero_state(tf.shape(x)[0], tf.float32)
    return cell, start


@tf.function(input_signature=[x_spec, keep_spec], autograph=False)
def start(x, keep):
    start = None
    cell, start = compute_start(start, x, keep)
    return start


@tf.function(input_signature=[x_spec, keep_spec], autograph=False)
def create_weights(x, keep):
    start = None
    cell, start = compute_start(start, x, keep)
    rnn.dynamic_rnn(cell, x, initial_state=start)


@tracing.with_inputs([x_spec, keep_spec, start])
def train_step(x, keep, start=None):
    cell, start = compute_start(start, x, keep)
    outputs, end = rnn.dynamic_rnn(cell, x, initial_state=start)
    loss = tf.reduce_mean(tf.square(outputs - 0.5))
    optimizer.minimize(loss)
    return loss, end


create_weights.get_concrete_function()  # creates the weights

random = np.random.RandomState(36)
state = None
for _ in range(4):
    feed = {"x": random.randn(2, 3, 2), "keep": 1.0}
    if state is not None:
        feed["start"] = state
    value, state = feeds.to_numpy(train_step(**feed))
    print("%.5f %.5f" % (value, state.h[0, 0]))
