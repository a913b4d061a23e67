import numpy as np
import tensorflow as tf

from tf_support import calls, cell_wrappers, cells, feeds, input_queues, rnn, tracing
from tf_support.weight_store import store


def windows(data, size):
    data = tf.convert_to_tensor(data, tf.float32)
    count = tf.size(data) // size
    tf.debugging.assert_positive(count, message="Too little data.")
    count = tf.identity(count)
    index = input_queues.range_input_producer(count, shuffle=False).dequeue()
    return tf.reshape(data[index * size : (index + 1) * size], [1, size, 1])

batch_size_spec = tf.TensorSpec([], tf.int32)
cell = cell_wrappers.MultiRNNCell([cells.BasicLSTMCell(2) for _ in range(2)])


@store.repeatable
def apply_x():
    return windows(np.linspace(0, 1, 9), 3)


@calls.direct
@tf.function(input_signature=[batch_size_spec], autograph=False)
def start(batch_size):
    return cell.zero_state(batch_size, tf.float32)


@tf.function(input_signature=[batch_size_spec], autograph=False)
def create_weights(batch_size):
    x = apply_x()
    start = cell.zero_state(batch_size, tf.float32)
    rnn.dynamic_rnn(cell, x, initial_state=start)


@tracing.with_inputs([start])
def end(start):
    x = apply_x()
    outputs, end = rnn.dynamic_rnn(cell, x, initial_state=start)
    return end


create_weights.get_concrete_function()  # creates the weights

state = feeds.to_numpy(start(batch_size=1))
for step in range(4):
    feed = {"batch_size": 1}
    feed["start"] = state


    state = feeds.to_numpy(end(feed["start"]))
    print(state[1].h)
