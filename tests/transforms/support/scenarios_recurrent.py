"""Cells, their wrappers, and the functions that run them over sequences."""

import tensorflow as tf
from support_harness import any_batch, cases, data, scenario, trained, unknown, v1

rnn = v1.contrib.rnn


def sequences():
    return any_batch(data(3, 4, 2) * v1.Variable(1.0, name="gain"))


def steps():
    return tf.unstack(sequences()[:, :3], axis=1)


class Leaky(rnn.RNNCell):
    """Makes its variables as it goes, and does not call `super().__init__`."""

    def __init__(self, size):
        self.size = size

    state_size = output_size = property(lambda self: self.size)

    def __call__(self, inputs, state, scope=None):
        with v1.variable_scope(scope or type(self).__name__):
            leak = v1.get_variable("leak", [self.size], initializer=v1.random_uniform_initializer())
            state = leak * state + v1.layers.dense(inputs, self.size, tf.tanh)
        return state, state


class Mixing(rnn.RNNCell):
    state_size = output_size = property(lambda self: 2)

    def call(self, inputs, state):
        state = v1.layers.dense(inputs, 2) + tf.tanh(v1.layers.dense(state, 2)) + v1.get_variable("b", [2])
        return state, state


class Clipped(rnn.LayerRNNCell):
    """Computes from its weights in `build`."""

    state_size = output_size = property(lambda self: 2)

    def __init__(self):
        super().__init__()
        self.input_spec = v1.layers.InputSpec(ndim=2)

    def build(self, shape):
        self.gain = tf.clip_by_value(self.add_variable("gain", [int(shape[1])]), -0.9, 0.9)
        self.built = True

    def call(self, inputs, state):
        return (tf.tanh(inputs + state * self.gain),) * 2


class DoubledGRU(rnn.GRUCell):
    def call(self, inputs, state):
        output, state = super().call(inputs, state)
        return 2 * output + self._gate_bias[: self._num_units], state


@cases(
    {
        "basic": [lambda: rnn.BasicRNNCell(3, "relu")],
        "gru": [lambda: rnn.GRUCell(3)],
        "gru_options": [
            lambda: rnn.GRUCell(2, tf.nn.elu, None, v1.orthogonal_initializer(), v1.constant_initializer(0.2), "g")
        ],
        "block_gru": [lambda: rnn.GRUBlockCell(3)],
        "block_gru_2": [lambda: rnn.GRUBlockCellV2(3)],
        "cudnn_lstm": [lambda: v1.contrib.cudnn_rnn.CudnnCompatibleLSTMCell(3)],
        "cudnn_gru": [lambda: v1.contrib.cudnn_rnn.CudnnCompatibleGRUCell(3)],
        "simple_unit": [lambda: rnn.SRUCell(3)],
        "independent": [lambda: rnn.IndRNNCell(3)],
        "basic_lstm": [lambda: rnn.BasicLSTMCell(3, 0.5)],
        "joined_state": [lambda: rnn.MultiRNNCell([rnn.BasicLSTMCell(2, state_is_tuple=False), rnn.GRUCell(3)], False)],
        "lstm": [lambda: rnn.LSTMCell(3, True, 0.3, v1.random_normal_initializer(), 2, 0.2)],
        "block": [lambda: rnn.LSTMBlockCell(3, use_peephole=True)],
        "layer_norm": [lambda: rnn.LayerNormBasicLSTMCell(3, norm_gain=0.5, dropout_keep_prob=0.9)],
        "no_layer_norm": [lambda: rnn.LayerNormBasicLSTMCell(3, layer_norm=False)],
        "nas": [lambda: rnn.NASCell(3, 2, True)],
        "stack": [lambda: rnn.MultiRNNCell([rnn.LSTMCell(2), rnn.ResidualWrapper(rnn.GRUCell(2))])],
        "shared": [lambda: rnn.MultiRNNCell([rnn.DeviceWrapper(rnn.BasicLSTMCell(2), "/cpu:0")] * 2)],
        "dropout": [lambda: rnn.DropoutWrapper(rnn.MultiRNNCell([rnn.LSTMCell(3)]), 0.7, unknown(0.6), 0.8)],
        "variational": [lambda: rnn.DropoutWrapper(rnn.LSTMCell(5), 0.7, 0.6, 0.8, True, 2, tf.float32)],
        "projections": [lambda: rnn.OutputProjectionWrapper(rnn.InputProjectionWrapper(rnn.GRUCell(2), 3, tf.tanh), 1)],
        "highway": [
            lambda: rnn.MultiRNNCell([rnn.HighwayWrapper(rnn.BasicRNNCell(2), coupled) for coupled in (True, False)])
        ],
        "attention": [lambda: rnn.AttentionCellWrapper(rnn.LSTMCell(2), 2, 3, 1)],
        "own": [lambda: rnn.MultiRNNCell([Leaky(2), Mixing(), Clipped(), DoubledGRU(2)])],
    }
)
def cell(make):
    return trained(v1.nn.dynamic_rnn(make(), sequences(), unknown([3, 0, 2]), dtype=tf.float32))


@scenario
def own_cells_unrolled():
    inputs = steps()
    return trained([rnn.static_rnn(cell, inputs, dtype=tf.float32) for cell in (Leaky(2), Mixing(), Clipped())])


@scenario
def fused():
    inputs, lengths = tf.transpose(sequences(), [1, 0, 2]), tf.constant([4, 0, 2])
    forward = rnn.LSTMBlockFusedCell(2, use_peephole=True)(inputs, dtype=tf.float32, sequence_length=lengths)
    backward = rnn.TimeReversedFusedRNN(rnn.LSTMBlockFusedCell(2))(inputs, forward[1], sequence_length=lengths)
    return trained([forward, backward, rnn.LSTMBlockFusedCell(1)(inputs, dtype=tf.float32, scope="given")])


@scenario
def convolutional():
    cell = rnn.Conv2DLSTMCell(input_shape=[3, 2, 1], output_channels=2, kernel_shape=[2, 2])
    return trained(v1.nn.dynamic_rnn(cell, any_batch(data(2, 3, 3, 2, 1)), [3, 1], dtype=tf.float32))


@scenario
def scopes():
    x, cell = data(3, 2), rnn.BasicRNNCell(2)
    outputs = [cell(x, x, "given"), cell(x, cell.zero_state(3, tf.float32))]
    outputs += [rnn.GRUCell(2)(x, x), rnn.GRUCell(2)(x, x), rnn.GRUCell(2, reuse=True)(x, x), Mixing()(x, x, "mix")]
    for reuse in (None, True):
        with v1.variable_scope("net", reuse=reuse, initializer=v1.random_normal_initializer()) as scope:
            stack = rnn.MultiRNNCell([rnn.LSTMCell(2), rnn.GRUCell(1)])
            outputs.append(rnn.static_rnn(stack, [x, x], dtype=tf.float32, scope=scope))
    result = trained(outputs)
    result["outputs"].append([item.name for item in stack.variables])
    return result


@scenario
def given_state():
    cell, inputs = rnn.LSTMCell(2), tf.cast(sequences(), tf.float64)
    state = rnn.LSTMStateTuple(data(4, 2, dtype="float64"), cell.zero_state(tf.shape(inputs)[1], tf.float64).h)
    outputs, final = v1.nn.dynamic_rnn(cell, inputs, initial_state=state, time_major=True, scope="encoder")
    result = trained([outputs, final.c, final.h])
    result["outputs"].append([str(size) for size in outputs.shape.as_list()])
    return result


@cases({"whole": [None], "lengths": [[3, 1, 2]]})
def bidirectional(lengths):
    options = {"dtype": tf.float32, "sequence_length": lengths}
    inputs = sequences()
    dynamic = v1.nn.bidirectional_dynamic_rnn(rnn.GRUCell(2), rnn.BasicRNNCell(3), inputs, **options)
    unrolled = rnn.static_bidirectional_rnn(rnn.BasicRNNCell(2), rnn.GRUCell(1), steps(), scope="static", **options)
    return trained([dynamic, unrolled])


@scenario
def stacked_bidirectional():
    def cells():
        return [rnn.BasicRNNCell(2), rnn.BasicRNNCell(1)]

    dynamic = rnn.stack_bidirectional_dynamic_rnn(cells(), cells(), sequences(), dtype=tf.float32)
    return trained([dynamic, rnn.stack_bidirectional_rnn(cells(), cells(), steps(), dtype=tf.float32, scope="static")])


@cases({"plain": [False], "own_state": [True]})
def raw_loop(has_own):
    x, cell, lengths = sequences(), rnn.LSTMCell(2), tf.constant([3, 1, 2])

    def loop_fn(time, output, state, total):
        if output is None:
            own = (tf.zeros([1]), 0.0) if has_own else (None, None)
            return (time >= lengths, x[:, 0], cell.zero_state(tf.shape(x)[0], tf.float32), *own)
        own = (output[:, :1] * 2, total + tf.reduce_sum(output)) if has_own else (output, None)
        return (time >= lengths, x[:, time] + output, state, *own)

    emitted, state, total = v1.nn.raw_rnn(cell, loop_fn)
    return trained([emitted.stack(), state, *([total] if has_own else [])])
