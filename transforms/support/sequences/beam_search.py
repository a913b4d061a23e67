"""Decodes the likeliest few sequences for each example. Tensors have the axes [batch, beam, ...]."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from ..networks.layer_ops import sizes_of
from .attention import AttentionWrapperState
from .seq2seq import Decoder


class BeamSearchDecoderState(NamedTuple):
    cell_state: Any
    log_probs: Any
    finished: Any
    lengths: Any
    accumulated_attention_probs: Any


class BeamSearchDecoderOutput(NamedTuple):
    scores: Any
    predicted_ids: Any
    parent_ids: Any


class FinalBeamSearchDecoderOutput(NamedTuple):
    predicted_ids: Any
    beam_search_decoder_output: Any


def _ancestors(parent_ids: Any, lengths: Any) -> Any:
    """For each time, the beam that each final one went through."""
    times, own = tf.range(tf.shape(parent_ids)[0]), tf.zeros_like(parent_ids[0]) + tf.range(tf.shape(parent_ids)[2])

    def step_back(beams: Any, step: Any) -> Any:
        time, later_parents = step
        return tf.where((time + 1 < lengths)[:, None], tf.gather(later_parents, beams, batch_dims=1), own)

    return tf.scan(step_back, (times, tf.roll(parent_ids, -1, 0)), own, reverse=True)


def gather_tree(step_ids: Any, parent_ids: Any, max_sequence_lengths: Any, end_token: Any, name: Any = None) -> Any:
    """The whole sequences, as [time, batch, beam]. From its first `end_token` on, a sequence has only that."""
    step_ids, lengths = tf.convert_to_tensor(step_ids), tf.cast(max_sequence_lengths, tf.int32)
    ids = tf.gather(step_ids, _ancestors(tf.convert_to_tensor(parent_ids), lengths), batch_dims=2)
    has_ended = tf.cumsum(tf.cast(tf.equal(ids, end_token), tf.int32), 0) > 0
    is_past = tf.range(tf.shape(ids)[0])[:, None, None] >= lengths[:, None]
    return tf.ensure_shape(tf.where(has_ended | is_past, end_token, ids), step_ids.shape)


def gather_tree_from_array(t: Any, parent_ids: Any, sequence_length: Any) -> Any:
    """Puts values of shape [time, batch * beam, ...] in the order of the final beams."""
    lengths, shape = tf.cast(sequence_length, tf.int32), tf.shape(parent_ids)
    is_running = tf.range(shape[0])[:, None, None] < lengths
    beams = tf.where(is_running, _ancestors(parent_ids, tf.reduce_max(lengths, 1)), tf.range(shape[2]))
    return tf.reshape(tf.gather(tf.reshape(t, tf.concat([shape, [-1]], 0)), beams, batch_dims=2), tf.shape(t))


def _per_example(change: Any, values: Any) -> Any:
    """Changes the parts of a nest that have a batch axis."""

    def apply(part: Any) -> Any:
        return part if isinstance(part, tf.TensorArray) or part.shape.rank == 0 else change(part)

    return tf.nest.map_structure(apply, values)


def _mean_alignments(state: Any) -> Any:
    states = [state] if isinstance(state, AttentionWrapperState) else state
    found = [part.alignments for part in states if isinstance(part, AttentionWrapperState)]
    if not found:
        raise ValueError("A coverage penalty needs a cell with attention.")
    return tf.reduce_mean([tf.reduce_mean(tf.nest.flatten(alignments), 0) for alignments in found], 0)


class BeamSearchDecoder(Decoder):
    """The initial state and the memory of the attention have `beam_width` rows for each example: see `tile_batch`."""

    tracks_own_finished = True

    def __init__(
        self,
        cell: Any,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        initial_state: Any,
        beam_width: int,
        output_layer: Any = None,
        length_penalty_weight: Any = 0.0,
        coverage_penalty_weight: Any = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        self._cell, self._beam_width, self._output_layer = cell, beam_width, output_layer
        self._embedding_fn = embedding if callable(embedding) else lambda ids: tf.nn.embedding_lookup(embedding, ids)
        self._length_penalty_weight, self._coverage_penalty_weight = length_penalty_weight, coverage_penalty_weight
        self._covers = tf.is_tensor(coverage_penalty_weight) or coverage_penalty_weight != 0
        self._reorder_tensor_arrays, self._end_token = reorder_tensor_arrays, tf.cast(end_token, tf.int32)
        self._start_tokens = tf.tile(tf.cast(start_tokens, tf.int32)[:, None], [1, beam_width])
        self._batch_size = sizes_of(self._start_tokens)[0]
        self._initial_cell_state = _per_example(self._split, initial_state)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    @property
    def batch_size(self) -> Any:
        return self._batch_size

    @property
    def output_size(self) -> Any:
        return BeamSearchDecoderOutput(*[tf.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> Any:
        return BeamSearchDecoderOutput(tf.nest.flatten(self._initial_cell_state)[0].dtype, tf.int32, tf.int32)

    def _split(self, values: Any) -> Any:
        return tf.reshape(values, [self._batch_size, self._beam_width, *sizes_of(values)[1:]])

    def _merge(self, values: Any) -> Any:
        return tf.reshape(values, [self._batch_size * self._beam_width, *sizes_of(values)[2:]])

    def initialize(self, name: Any = None) -> Any:
        """Only the first beam runs at the start, or all would be the same."""
        lengths, state = tf.zeros_like(self._start_tokens, tf.int64), self._initial_cell_state
        finished = lengths < tf.range(self._beam_width, dtype=tf.int64)
        log_probs = tf.cast(tf.where(finished, -math.inf, 0.0), self.output_dtype.scores)
        covered = _mean_alignments(state) if self._covers else ()
        return finished, self._start_inputs, BeamSearchDecoderState(state, log_probs, finished, lengths, covered)

    def step(self, time: Any, inputs: Any, state: Any, name: Any = None) -> Any:
        results = self._cell(*_per_example(self._merge, (inputs, state.cell_state)))
        logits, cell_state = _per_example(self._split, results)
        if self._output_layer is not None:
            logits = self._output_layer(logits)
        words, running = sizes_of(logits)[2], ~state.finished
        is_end = tf.equal(tf.range(words), self._end_token)
        # A beam that has ended can only end again, at no cost.
        ended = tf.where(is_end, tf.zeros([], logits.dtype), logits.dtype.min)
        totals = state.log_probs[:, :, None] + tf.where(running[:, :, None], tf.nn.log_softmax(logits), ended)
        lengths = state.lengths[:, :, None] + tf.cast(running[:, :, None] & ~is_end, tf.int64)
        scores = totals / ((5 + tf.cast(lengths, totals.dtype)) / 6) ** self._length_penalty_weight
        covered = state.accumulated_attention_probs
        if self._covers:
            covered += _mean_alignments(cell_state) * tf.cast(running, covered.dtype)[:, :, None]
            missed = tf.reduce_sum(tf.math.log(tf.where(covered > 0, tf.minimum(covered, 1.0), 1.0)), 2)
            scores += (self._coverage_penalty_weight * missed * tf.cast(state.finished, missed.dtype))[:, :, None]
        flat = [self._batch_size, self._beam_width * words]
        best, places = tf.math.top_k(tf.reshape(scores, flat), self._beam_width)
        ids, parents = places % words, places // words
        kept = (cell_state, running, state.lengths, covered)
        cell_state, running, lengths, covered = _per_example(lambda part: tf.gather(part, parents, batch_dims=1), kept)
        log_probs, lengths = (
            tf.gather(tf.reshape(totals, flat), places, batch_dims=1),
            lengths + tf.cast(running, tf.int64),
        )
        finished = ~running | tf.equal(ids, self._end_token)
        state = BeamSearchDecoderState(cell_state, log_probs, finished, lengths, covered)
        return BeamSearchDecoderOutput(best, ids, parents), state, self._embedding_fn(ids), finished

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        def in_order(part: Any) -> Any:
            if not isinstance(part, tf.TensorArray) or not part.element_shape.rank:
                return part
            # TF1 took rows of a known width for a shape that it could not sort, if it knew their number too.
            sizes = part.element_shape.as_list()[:2]
            if not tf.is_tensor(self._batch_size) and len(sizes) == 2 and None not in sizes:
                return part
            return gather_tree_from_array(part.stack(), outputs.parent_ids, final_state.lengths)

        longest = tf.reduce_max(final_state.lengths, 1)
        ids = gather_tree(outputs.predicted_ids, outputs.parent_ids, longest, self._end_token)
        if self._reorder_tensor_arrays:
            final_state = final_state._replace(cell_state=tf.nest.map_structure(in_order, final_state.cell_state))
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state
