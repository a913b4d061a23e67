import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn, seq2seq
from tensorflow.contrib.rnn.python.ops import core_rnn_cell
from tensorflow.contrib.seq2seq.python.ops import attention_wrapper
from tensorflow.contrib.seq2seq.python.ops.attention_wrapper import BahdanauAttention


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


def start():
    """A Session whose weights are the same on every TensorFlow."""
    sess = tf.Session()
    sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
    for number, variable in enumerate(sorted(tf.trainable_variables(), key=lambda variable: variable.name)):
        shape = variable.shape.as_list()
        variable.load(np.cos(number + 2.3 * np.arange(np.prod(shape))).reshape(shape) * 0.5, sess)
    print(*sorted(variable.op.name for variable in tf.global_variables()))
    return sess


class Smoothed(BahdanauAttention):
    def __call__(self, query, state):
        with tf.variable_scope(None, "smoothed", [query]):
            direction = tf.get_variable("v", [self._num_units])
            scores = attention_wrapper._bahdanau_score(self.query_layer(query), self.keys, direction)
        alignments = self._probability_fn(scores + state, state)
        return alignments, alignments + state


class Frames(seq2seq.Helper):
    batch_size = property(lambda self: 2)
    sample_ids_shape = property(lambda self: tf.TensorShape([]))
    sample_ids_dtype = property(lambda self: np.int32)

    def initialize(self, name=None):
        return tf.tile([False], [2]), tf.ones([2, 3])

    def sample(self, time, outputs, state, name=None):
        return tf.tile([0], [2])

    def next_inputs(self, time, outputs, state, sample_ids, name=None):
        return time >= tf.constant([1, 2]), outputs, state


def attend(mechanism, output, state, layer):
    attention, alignments, state = attention_wrapper._compute_attention(mechanism, output, state, layer)
    return 2 * attention, alignments, state


memory, lengths, found = tf.constant(wave(2, 4, 3)), [4, 2], []
mechanisms = [
    lambda: Smoothed(3, memory, lengths),
    lambda: seq2seq.BahdanauMonotonicAttention(3, memory, lengths, normalize=True, score_bias_init=0.5),
    lambda: seq2seq.LuongMonotonicAttention(3, memory, lengths, scale=True, mode="recursive"),
    lambda: seq2seq.LuongAttention(3, memory, lengths, probability_fn=seq2seq.hardmax),
]
for number, mechanism in enumerate(mechanisms):
    with tf.variable_scope("net%d" % number):
        cell = seq2seq.AttentionWrapper(rnn.LSTMBlockCell(3, cell_clip=0.1), mechanism(), 3, attention_fn=attend)
        helper = seq2seq.ScheduledOutputTrainingHelper(wave(2, 3, 3), [3, 2], 1.0) if number == 1 else Frames()
        decoder = seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32))
        outputs, state, counts = seq2seq.dynamic_decode(decoder, impute_finished=True)
        found.append((outputs.rnn_output, state.alignments, counts))
print(isinstance(state.cell_state, rnn.LSTMStateTuple))
for name in ("UGRNNCell", "CoupledInputForgetGateLSTMCell", "GRUCell", "LayerNormBasicLSTMCell"):
    cell = rnn.DropoutWrapper(getattr(rnn, name)(2))
    found.append(rnn.FusedRNNCellAdaptor(cell, True)(memory, dtype=tf.float32, scope=name))
found.append(core_rnn_cell._Linear([memory[0], memory[1]], 2, True)([memory[1], memory[0]]))
slopes = tf.global_norm(tf.gradients([tf.nest.flatten(each)[0] for each in found], tf.trainable_variables()))
for values in start().run([*found, slopes]):
    show("values", values)
