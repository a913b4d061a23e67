"""A linear-chain conditional random field over scores of shape [batch, time, tags]."""

from typing import Any

import numpy as np
import tensorflow as tf

from ..state.variables import required_store


def crf_unary_score(tag_indices: Any, sequence_lengths: Any, inputs: Any) -> Any:
    scores = tf.gather(inputs, tag_indices, batch_dims=2)
    return tf.reduce_sum(scores * tf.sequence_mask(sequence_lengths, tf.shape(scores)[1], scores.dtype), 1)


def crf_binary_score(tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    tags = tf.convert_to_tensor(tag_indices)
    scores = tf.gather_nd(tf.convert_to_tensor(transition_params), tf.stack([tags[:, :-1], tags[:, 1:]], -1))
    return tf.reduce_sum(scores * tf.sequence_mask(sequence_lengths, tf.shape(tags)[1], scores.dtype)[:, 1:], 1)


def crf_sequence_score(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
    return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


def _sweep(scores: Any, lengths: Any, transitions: Any, combine: Any) -> Any:
    """At each time, the combined score of the paths that end in each tag. Past the end, it stays."""
    steps, lengths = tf.transpose(scores, [1, 0, 2]), tf.cast(lengths, tf.int32)
    transitions = tf.convert_to_tensor(transitions)

    def advance(totals: Any, step: Any) -> Any:
        time, current = step
        extended = current + combine(totals[:, :, None] + transitions, 1)
        return tf.where(((time > 0) & (time < lengths))[:, None], extended, totals)

    return tf.scan(advance, (tf.range(tf.shape(steps)[0]), steps), steps[0])


def crf_log_norm(inputs: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    norms = tf.reduce_logsumexp(_sweep(inputs, sequence_lengths, transition_params, tf.reduce_logsumexp)[-1], 1)
    return tf.where(tf.greater(sequence_lengths, 0), norms, tf.zeros_like(norms))


def crf_log_likelihood(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any = None) -> Any:
    """(log likelihoods, transitions). Unless they are given, the transitions are a variable of the store."""
    if transition_params is None:
        transition_params = required_store("Leaving out the transitions").get("transitions", [inputs.shape[2]] * 2)
    scores = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return scores - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def crf_decode(potentials: Any, transition_params: Any, sequence_length: Any) -> Any:
    """(best tags, their scores). Past the end of a sequence the tags are zero."""
    lengths = tf.maximum(tf.cast(sequence_length, tf.int32), 1)
    totals = _sweep(potentials, lengths, transition_params, tf.reduce_max)
    into = tf.transpose(transition_params)

    def step_back(tags: Any, step: Any) -> Any:
        time, current = step
        onward = tf.where((time + 1 < lengths)[:, None], tf.gather(into, tags), 0)
        return tf.where(time < lengths, tf.argmax(current + onward, 1, tf.int32), 0)

    start = tf.zeros_like(totals[0, :, 0], tf.int32)
    tags = tf.scan(step_back, (tf.range(tf.shape(totals)[0]), totals), start, reverse=True)
    return tf.transpose(tags), tf.reduce_max(totals[-1], 1)


def viterbi_decode(score: Any, transition_params: Any) -> Any:
    """(best tags, their score) for one sequence in a numpy array."""
    totals, origins = score[0], []
    for current in score[1:]:
        candidates = totals[:, None] + transition_params
        origins.append(candidates.argmax(0))
        totals = (current + candidates.max(0)).astype(score.dtype)
    tags = [int(np.argmax(totals))]
    for origin in reversed(origins):
        tags.append(int(origin[tags[-1]]))
    return tags[::-1], totals.max()
