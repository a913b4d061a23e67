"""Encoders and decoders, attention, sequence losses, CRF and CTC."""

import copy

import numpy as np
import tensorflow as tf
from support_harness import any_batch, cases, data, scenario, trained, unknown, v1

rnn, legacy, seq2seq, crf = v1.contrib.rnn, v1.contrib.legacy_seq2seq, v1.contrib.seq2seq, v1.contrib.crf
TARGETS = np.array([[1, 0, 2], [2, 2, 1]], "int32")
WEIGHTS = np.array([[1, 2, 0.5], [1, 0, 0]], "float32")


def by_step(values):
    return tf.unstack(tf.convert_to_tensor(values), axis=1)


@scenario
def sequence_losses():
    logits = v1.Variable(data(2, 3, 4)) * 1.0
    whole, lists = (
        (logits, tf.constant(TARGETS), tf.constant(WEIGHTS)),
        [by_step(x) for x in (logits, TARGETS, WEIGHTS)],
    )
    flags = [(1, 1, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 0), (0, 0, 1, 1), (0, 0, 1, 0), (1, 0, 0, 1)]
    outputs = [seq2seq.sequence_loss(*whole, *chosen) for chosen in flags]
    outputs += [legacy.sequence_loss(*lists), legacy.sequence_loss(*lists, False, False)]
    outputs.append(legacy.sequence_loss_by_example(*lists, softmax_loss_function=lambda labels, logits: logits[:, 0]))
    return trained(outputs)


def vectors():
    return by_step(data(2, 3, 2))


def symbols():
    return by_step(TARGETS)


def projection():
    return v1.get_variable("w", [2, 4]), v1.get_variable("b", [4])


def embedded(model, cell, **options):
    return model(symbols(), symbols(), cell, 3, 4, 2, **options)


def buckets(cell):
    def model(inputs, outputs):
        return legacy.embedding_rnn_seq2seq(inputs, outputs, copy.deepcopy(cell), 3, 4, 2)

    return legacy.model_with_buckets(symbols(), symbols(), symbols(), by_step(WEIGHTS), [(1, 2), (2, 3)], model)


@cases(
    {
        "decoder": [lambda cell: legacy.rnn_decoder(vectors(), (data(2, 2),), cell, lambda last, time: last * time)],
        "basic": [lambda cell: legacy.basic_rnn_seq2seq(vectors(), vectors(), cell)],
        "tied": [lambda cell: legacy.tied_rnn_seq2seq(vectors(), vectors(), cell)],
        "embedding": [lambda cell: embedded(legacy.embedding_rnn_seq2seq, cell, feed_previous=True)],
        "switched": [
            lambda cell: embedded(
                legacy.embedding_rnn_seq2seq, cell, feed_previous=unknown(True), output_projection=projection()
            )
        ],
        "attention": [lambda cell: embedded(legacy.embedding_attention_seq2seq, cell, num_heads=2)],
        "attention_first": [
            lambda cell: legacy.attention_decoder(
                vectors(), (data(2, 2),), data(2, 4, 3), cell, 1, initial_state_attention=True
            )
        ],
        "buckets": [buckets],
    }
)
def legacy_model(build):
    return trained(build(rnn.MultiRNNCell([rnn.BasicRNNCell(2)])))


def inputs_of(table):
    return any_batch(tf.gather(table, TARGETS))


def custom(table):
    return seq2seq.CustomHelper(
        lambda: (tf.constant([False, False]), data(2, 2)),
        lambda time, outputs, state: tf.fill([2], time),
        lambda time, outputs, state, sample_ids: (sample_ids >= [0, 1], outputs[:, :2], state),
    )


@cases(
    {
        "training": [lambda table: seq2seq.TrainingHelper(inputs_of(table), unknown([3, 1]))],
        "imputed": [lambda table: seq2seq.TrainingHelper(inputs_of(table), [1, 2]), True],
        "scheduled": [lambda table: seq2seq.ScheduledEmbeddingTrainingHelper(inputs_of(table), [3, 2], table, 0.6)],
        "greedy": [lambda table: seq2seq.GreedyEmbeddingHelper(table, [0, 1], 2), True],
        "sampled": [lambda table: seq2seq.SampleEmbeddingHelper(table, [0, 1], 2, 0.5)],
        "custom": [custom],
    }
)
def decoding(helper, impute=False):
    cell, table = rnn.LSTMCell(3), v1.get_variable("table", [4, 2], initializer=v1.random_normal_initializer())
    decoder = seq2seq.BasicDecoder(cell, helper(table), cell.zero_state(2, tf.float32), v1.layers.Dense(4))
    return trained(seq2seq.dynamic_decode(decoder, impute_finished=impute, maximum_iterations=4))


@cases(
    {
        "luong": [lambda memory: seq2seq.LuongAttention(3, memory, [4, 2], True), 2],
        "bahdanau": [lambda memory: seq2seq.BahdanauAttention(2, memory, unknown([1, 3]), True), None],
        "both": [lambda memory: [seq2seq.LuongAttention(3, memory), seq2seq.BahdanauAttention(2, memory)], [2, 1]],
    }
)
def attention(mechanism, size):
    memory = v1.Variable(data(2, 4, 2), name="memory")
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(3), mechanism(any_batch(memory * 1.0)), size, alignment_history=True)
    state = cell.zero_state(unknown(2), tf.float32).clone(cell_state=data(2, 3))
    decoder = seq2seq.BasicDecoder(cell, seq2seq.TrainingHelper(data(2, 3, 2), [3, 2]), state)
    outputs, state, _ = seq2seq.dynamic_decode(decoder, True, True)
    histories = [history.stack() for history in tf.nest.flatten(state.alignment_history)]
    return trained([outputs, state._replace(alignment_history=histories), seq2seq.tile_batch(memory, 2)])


@cases({"long": [4, [4, 0, 2]], "single": [1, [1, 0, 1]]})
def conditional_random_field(size, lengths):
    scores, lengths = v1.Variable(data(3, size, 3), name="scores") * 1.0, unknown(lengths)
    tags = tf.constant([[1, 0, 2, 2], [2, 2, 1, 0], [0, 1, 1, 1]])[:, :size]
    likelihoods, transitions = crf.crf_log_likelihood(scores, tags, lengths)
    result = trained(likelihoods + tf.reduce_sum(transitions))
    random = np.random.RandomState(0)
    path, score = crf.viterbi_decode(random.randn(size, 3), random.randn(3, 3))
    result["outputs"] = [likelihoods, crf.crf_decode(scores, transitions, lengths), np.array(path, "int32"), score]
    return result


@scenario
def ctc():
    logits = v1.Variable(data(5, 2, 3)) * 1.0
    labels = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [1, 1, 0], [2, 2])
    swapped = v1.nn.ctc_loss(labels, tf.transpose(logits, [1, 0, 2]), [5, 3], True, False, time_major=False)
    return trained([v1.nn.ctc_loss(labels, logits, [5, 3]), swapped])
