import numpy as np
import tensorflow as tf
from tensorflow.contrib import seq2seq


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


WORDS, UNITS, BEAM = 6, 4, 3
table = tf.get_variable("table", [WORDS, UNITS])
memory, lengths = seq2seq.tile_batch(3 * wave(2, 5, UNITS), BEAM), seq2seq.tile_batch(np.int32([5, 3]), BEAM)
found = {}
for name, length, coverage in (("plain", 0.0, 0.0), ("penalized", 0.8, 0.4)):
    with tf.variable_scope(name):
        attention = seq2seq.LuongAttention(UNITS, memory, lengths, scale=True)
        cell = seq2seq.AttentionWrapper(tf.contrib.rnn.LSTMCell(UNITS), attention, UNITS, alignment_history=True)
        words = tf.layers.Dense(WORDS, lambda logits: 9 * logits)
        first = tf.placeholder_with_default([0, 2], [None]) if coverage else [0, 2]
        search = seq2seq.BeamSearchDecoder(cell, table, first, 1, cell.zero_state(2 * BEAM, tf.float32), BEAM, words, length, coverage)
        outputs, state, counts = seq2seq.dynamic_decode(search, maximum_iterations=4)
        history = state.cell_state.alignment_history
        found[name] = (outputs, state.log_probs, state.lengths, (history if coverage else history.stack())[:, :, 0], counts)
sess = start()
for name in sorted(found):
    show(name, sess.run(found[name]))
ids, parents = np.int32(np.arange(24).reshape(4, 2, 3) % 7), np.int32(np.arange(24).reshape(4, 2, 3) ** 2 % 5 % 3)
show("tree", sess.run(seq2seq.gather_tree(ids, parents, [4, 2], 5)))
