"""Decodes a batch of sequences step by step: a helper picks each next input, and says when a sequence has ended."""

import contextlib
from typing import Any, NamedTuple

import tensorflow as tf

from ..state.scopes import variable_scope
from .rnn import keep_shapes, swap_batch_and_time, where_running


def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Any:
    """Averages divide by the sum of the weights, sums by the number of weights that are not zero."""
    if (average_across_timesteps and sum_over_timesteps) or (average_across_batch and sum_over_batch):
        raise ValueError("An axis is either averaged or summed.")
    loss_of = softmax_loss_function or tf.nn.sparse_softmax_cross_entropy_with_logits
    losses = loss_of(labels=tf.reshape(targets, [-1]), logits=tf.reshape(logits, [-1, tf.shape(logits)[2]]))
    losses = tf.reshape(losses * tf.reshape(weights, [-1]), tf.shape(logits)[:2])
    if axes := [axis for axis, wanted in enumerate((average_across_batch, average_across_timesteps)) if wanted]:
        return tf.math.divide_no_nan(tf.reduce_sum(losses, axes), tf.reduce_sum(weights, axes))
    if axes := [axis for axis, wanted in enumerate((sum_over_batch, sum_over_timesteps)) if wanted]:
        count = tf.math.count_nonzero(weights, axes, dtype=losses.dtype)
        return tf.math.divide_no_nan(tf.reduce_sum(losses, axes), count)
    return losses


def tile_batch(t: Any, multiplier: int, name: str | None = None) -> Any:
    def tiled(part: Any) -> Any:
        part = tf.convert_to_tensor(part)
        rows = part.shape.as_list()[0]
        return tf.ensure_shape(tf.repeat(part, multiplier, 0), [rows and rows * multiplier, *part.shape[1:]])

    return tf.nest.map_structure(tiled, t)


class Helper:
    """Subclasses have `batch_size`, `initialize` and `next_inputs`."""

    sample_ids_shape = tf.TensorShape([])
    sample_ids_dtype = tf.int32

    def sample(self, time: Any, outputs: Any, state: Any, name: Any = None) -> Any:
        return tf.argmax(outputs, -1, tf.int32)


def _lookup(embedding: Any) -> Any:
    return embedding if callable(embedding) else lambda ids: tf.nn.embedding_lookup(embedding, ids)


def _draw_classes(logits: Any, seed: int | None) -> Any:
    return tf.random.categorical(logits, 1, tf.int32, seed)[:, 0]


class _Batched(Helper):
    """The attributes have their TF1 names, which subclasses use."""

    _batch_size: Any = None

    @property
    def batch_size(self) -> Any:
        return self._batch_size


def _steps_of(inputs: Any, time_major: bool) -> Any:
    steps = inputs if time_major else swap_batch_and_time(inputs)
    padded = tf.concat([steps, tf.zeros_like(steps[:1])], 0)  # the last step asks for one more
    return tf.TensorArray(steps.dtype, tf.shape(padded)[0], clear_after_read=False).unstack(padded)


class TrainingHelper(_Batched):
    """Feeds the given inputs."""

    def __init__(self, inputs: Any, sequence_length: Any, time_major: bool = False, name: Any = None) -> None:
        self._inputs, self._sequence_length = tf.convert_to_tensor(inputs), tf.cast(sequence_length, tf.int32)
        self._batch_size, self._input_tas = tf.size(self._sequence_length), _steps_of(self._inputs, time_major)
        self._zero_inputs = tf.zeros_like(self._inputs[0] if time_major else self._inputs[:, 0])

    @property
    def inputs(self) -> Any:
        return self._inputs

    @property
    def sequence_length(self) -> Any:
        return self._sequence_length

    def initialize(self, name: Any = None) -> Any:
        return tf.equal(self._sequence_length, 0), self._input_tas.read(0)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None) -> Any:
        return time + 1 >= self._sequence_length, self._input_tas.read(time + 1), state


class ScheduledOutputTrainingHelper(TrainingHelper):
    """Now and then feeds the outputs back. The sample is 1 where it does."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        next_inputs_fn: Any = None,
        auxiliary_inputs: Any = None,
        name: Any = None,
    ) -> None:
        joined = inputs if auxiliary_inputs is None else tf.concat([inputs, auxiliary_inputs], -1)
        super().__init__(joined, sequence_length, time_major)
        self._sampling_probability, self._seed, self._next_inputs_fn = sampling_probability, seed, next_inputs_fn
        self._own_size = tf.shape(inputs)[-1]

    def sample(self, time: Any, outputs: Any, state: Any, name: Any = None) -> Any:
        return tf.cast(tf.random.uniform([self.batch_size], seed=self._seed) < self._sampling_probability, tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None) -> Any:
        finished, given, state = super().next_inputs(time, outputs, state)
        fed_back = self._next_inputs_fn(outputs) if self._next_inputs_fn else outputs
        sampled = tf.ensure_shape(tf.concat([fed_back, given[..., self._own_size :]], -1), given.shape)
        return finished, where_running(sample_ids > 0, sampled, given), state


class ScheduledEmbeddingTrainingHelper(TrainingHelper):
    """Now and then feeds a sample from the outputs. Where it does not, the sample is -1."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        embedding: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        scheduling_seed: int | None = None,
        name: Any = None,
    ) -> None:
        super().__init__(inputs, sequence_length, time_major)
        self._embedding_fn, self._sampling_probability = _lookup(embedding), sampling_probability
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(self, time: Any, outputs: Any, state: Any, name: Any = None) -> Any:
        chosen = tf.random.uniform([self.batch_size], seed=self._scheduling_seed) < self._sampling_probability
        return tf.where(chosen, _draw_classes(outputs, self._seed), -1)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None) -> Any:
        finished, given, state = super().next_inputs(time, outputs, state)
        rows = tf.where(sample_ids >= 0)
        sampled = self._embedding_fn(tf.gather_nd(sample_ids, rows))
        return finished, tf.tensor_scatter_nd_update(given, rows, sampled), state


class InferenceHelper(_Batched):
    def __init__(
        self,
        sample_fn: Any,
        sample_shape: Any,
        sample_dtype: Any,
        start_inputs: Any,
        end_fn: Any,
        next_inputs_fn: Any = None,
    ) -> None:
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn or tf.identity
        vars(self).update(sample_ids_shape=tf.TensorShape(sample_shape), sample_ids_dtype=sample_dtype)
        self._start_inputs, self._batch_size = tf.convert_to_tensor(start_inputs), tf.shape(start_inputs)[0]

    def initialize(self, name: Any = None) -> Any:
        return tf.fill([self.batch_size], False), self._start_inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: Any = None) -> Any:
        return self._sample_fn(outputs)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Any = None) -> Any:
        return self._end_fn(sample_ids), self._next_inputs_fn(sample_ids), state


class GreedyEmbeddingHelper(InferenceHelper):
    """Feeds the likeliest symbol back."""

    def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
        self._embedding_fn, self._end_token = _lookup(embedding), tf.cast(end_token, tf.int32)
        self._start_tokens = tf.cast(start_tokens, tf.int32)
        super().__init__(
            lambda outputs: tf.argmax(outputs, -1, tf.int32),
            [],
            tf.int32,
            self._embedding_fn(self._start_tokens),
            lambda ids: tf.equal(ids, self._end_token),
            self._embedding_fn,
        )


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    def __init__(
        self,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        softmax_temperature: Any = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        temperature = 1.0 if softmax_temperature is None else softmax_temperature
        self._sample_fn = lambda outputs: _draw_classes(outputs / temperature, seed)


class CustomHelper(_Batched):
    def __init__(
        self,
        initialize_fn: Any,
        sample_fn: Any,
        next_inputs_fn: Any,
        sample_ids_shape: Any = None,
        sample_ids_dtype: Any = None,
    ) -> None:
        self._initialize_fn, self._sample_fn, self._next_inputs_fn = initialize_fn, sample_fn, next_inputs_fn
        self.sample_ids_shape = tf.TensorShape(sample_ids_shape or [])
        self.sample_ids_dtype = sample_ids_dtype or tf.int32

    def initialize(self, name: Any = None) -> Any:
        finished, inputs = self._initialize_fn()
        self._batch_size = tf.size(finished)
        return finished, inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: Any = None) -> Any:
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Any = None) -> Any:
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class BasicDecoderOutput(NamedTuple):
    rnn_output: Any
    sample_id: Any


class Decoder:
    """Subclasses have `batch_size`, `output_dtype`, `initialize` and `step`."""

    # Whether a place in the batch that has ended may go on again, as when beams change places.
    tracks_own_finished = False

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        return outputs, final_state


class BasicDecoder(Decoder):
    def __init__(self, cell: Any, helper: Any, initial_state: Any, output_layer: Any = None) -> None:
        self._cell, self._helper, self._initial_state, self._output_layer = cell, helper, initial_state, output_layer

    @property
    def batch_size(self) -> Any:
        return self._helper.batch_size

    def _rnn_output_size(self) -> Any:
        if self._output_layer is None:
            return self._cell.output_size
        return self._output_layer.compute_output_shape(tf.TensorShape([None]).concatenate(self._cell.output_size))[1:]

    @property
    def output_size(self) -> Any:
        return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self) -> Any:
        dtype = tf.nest.flatten(self._initial_state)[0].dtype
        return BasicDecoderOutput(
            tf.nest.map_structure(lambda _: dtype, self._cell.output_size), self._helper.sample_ids_dtype
        )

    def initialize(self, name: Any = None) -> Any:
        return *self._helper.initialize(), self._initial_state

    def step(self, time: Any, inputs: Any, state: Any, name: Any = None) -> Any:
        outputs, state = self._cell(inputs, state)
        if self._output_layer is not None:
            outputs = self._output_layer(outputs)
        ids = self._helper.sample(time=time, outputs=outputs, state=state)
        finished, inputs, state = self._helper.next_inputs(time=time, outputs=outputs, state=state, sample_ids=ids)
        return BasicDecoderOutput(outputs, ids), state, inputs, finished


def dynamic_decode(
    decoder: Any,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: Any = None,
    parallel_iterations: int = 32,
    swap_memory: bool = False,
    scope: Any = None,
) -> Any:
    """(outputs, final state, lengths). With `impute_finished`, a sequence that has ended gives zeros."""
    shapes: list[Any] = []

    def advance(time: Any, arrays: Any, carried: Any) -> Any:
        finished, inputs, state, lengths = carried
        outputs, new_state, inputs, ends = decoder.step(time, inputs, state)
        if impute_finished:
            outputs, new_state = where_running(~finished, outputs, None), where_running(~finished, new_state, state)
        shapes[:] = [part.shape for part in tf.nest.flatten(outputs)]
        arrays = [array.write(time, part) for array, part in zip(arrays, tf.nest.flatten(outputs), strict=True)]
        lengths = tf.where(finished, lengths, time + 1)
        ends = ends if decoder.tracks_own_finished else finished | ends
        return time + 1, arrays, keep_shapes((ends, inputs, new_state, lengths), carried)

    with variable_scope(scope, "decoder"):
        finished, inputs, state = decoder.initialize()
        finished = tf.convert_to_tensor(finished)
        arrays = [tf.TensorArray(dtype, 0, dynamic_size=True) for dtype in tf.nest.flatten(decoder.output_dtype)]
        _, arrays, (_, _, state, lengths) = tf.while_loop(
            lambda time, arrays, carried: ~tf.reduce_all(carried[0]),
            advance,
            (0, arrays, (finished, inputs, state, tf.zeros_like(finished, tf.int32))),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=None if maximum_iterations is None else tf.cast(maximum_iterations, tf.int32),
        )
    stacked = [tf.ensure_shape(array.stack(), [None, *shapes[index]]) for index, array in enumerate(arrays)]
    outputs = tf.nest.pack_sequence_as(decoder.output_dtype, stacked)
    with contextlib.suppress(NotImplementedError):
        outputs, state = decoder.finalize(outputs, state, lengths)
    return outputs if output_time_major else swap_batch_and_time(outputs), state, lengths
