"""A cell that looks at the outputs of an encoder after each step, and the ways to score them."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from ..networks.layers import Dense
from ..state.variables import reject
from ..state.weight_store import store
from .cells import RNNCell, batch_of_zeros


class _Attention:
    def __init__(
        self,
        num_units: int,
        memory: Any,
        lengths: Any,
        probability_fn: Any = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Any = None,
        name: Any = None,
    ) -> None:
        self.values, self.dtype, self._num_units = tf.convert_to_tensor(memory), dtype or tf.float32, num_units
        self._probability_fn = probability_fn or tf.nn.softmax
        self._masked_score = -math.inf if score_mask_value is None else score_mask_value
        self._mask = None if lengths is None else tf.sequence_mask(lengths, tf.shape(self.values)[1])
        if self._mask is not None:
            self.values *= tf.cast(self._mask, self.values.dtype)[:, :, None]
        self.memory_layer = Dense(num_units, name="memory_layer", use_bias=False, dtype=self.dtype)
        self.keys = self.memory_layer(self.values)
        if custom_key_value_fn:
            self.keys, self.values = custom_key_value_fn(self.keys, self.values)
        self.batch_size, self.alignments_size = (self.keys.shape[axis] or tf.shape(self.keys)[axis] for axis in (0, 1))
        self.state_size = self.alignments_size

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return batch_of_zeros(self.alignments_size, batch_size, dtype)

    initial_state = initial_alignments

    def _align(self, scores: Any) -> Any:
        if self._mask is not None:
            scores = tf.where(self._mask, scores, tf.cast(self._masked_score, scores.dtype))
        alignments = self._probability_fn(scores)
        return alignments, alignments


class LuongAttention(_Attention):
    """Scores by the product of query and key."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(num_units, memory, memory_sequence_length, *args, **options)
        self._scale = scale

    def __call__(self, query: Any, state: Any) -> Any:
        with store.scope(None, "luong_attention"):
            scores = tf.linalg.matvec(self.keys, query)
            if self._scale:
                scores *= store.get("attention_g", [], query.dtype, tf.ones_initializer)
        return self._align(scores)


class BahdanauAttention(_Attention):
    """Scores by a small network over the sum of query and key."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(num_units, memory, memory_sequence_length, *args, **options)
        self.query_layer = Dense(num_units, name="query_layer", use_bias=False, dtype=self.dtype)
        self._normalize = normalize

    def __call__(self, query: Any, state: Any) -> Any:
        with store.scope(None, "bahdanau_attention"):
            hidden = self.keys + self.query_layer(query)[:, None]
            direction = store.get("attention_v", [self._num_units], query.dtype)
            if self._normalize:
                gain = store.get("attention_g", [], query.dtype, tf.constant_initializer(self._num_units**-0.5))
                hidden += store.get("attention_b", [self._num_units], query.dtype, tf.zeros_initializer)
                direction = gain * direction * tf.math.rsqrt(tf.reduce_sum(tf.square(direction)))
        return self._align(tf.reduce_sum(direction * tf.tanh(hidden), 2))


class AttentionWrapperState(NamedTuple):
    cell_state: Any
    attention: Any
    time: Any
    alignments: Any
    alignment_history: Any
    attention_state: Any

    def clone(self, **parts: Any) -> "AttentionWrapperState":
        return self._replace(**parts)


class AttentionWrapper(RNNCell):
    """With a list of mechanisms, the parts of the state that go with them are tuples."""

    def __init__(
        self,
        cell: Any,
        attention_mechanism: Any,
        attention_layer_size: Any = None,
        alignment_history: bool = False,
        cell_input_fn: Any = None,
        output_attention: bool = True,
        initial_cell_state: Any = None,
        name: Any = None,
        attention_layer: Any = None,
        attention_fn: Any = None,
        dtype: Any = None,
    ) -> None:
        reject(attention_fn=attention_fn)
        super().__init__(name=name, dtype=dtype)
        self._cell, self._initial_cell_state = cell, initial_cell_state
        self._is_multi, self._mechanisms = tf.nest.is_nested(attention_mechanism), tf.nest.flatten(attention_mechanism)
        self._alignment_history, self._output_attention = alignment_history, output_attention
        self._cell_input_fn = cell_input_fn or (lambda inputs, attention: tf.concat([inputs, attention], -1))
        if attention_layer_size is not None:
            sizes = tf.nest.flatten(attention_layer_size)
            attention_layer = [Dense(size, name="attention_layer", use_bias=False) for size in sizes]
        self._attention_layers = [] if attention_layer is None else tf.nest.flatten(attention_layer)
        sizes = [mechanism.values.shape[-1] for mechanism in self._mechanisms]
        for index, layer in enumerate(self._attention_layers):
            sizes[index] = layer.compute_output_shape([None, cell.output_size + sizes[index]])[-1]
        self._attention_size = sum(sizes)
        self.output_size = self._attention_size if output_attention else cell.output_size

    def _each(self, values: Any) -> Any:
        return tuple(values) if self._is_multi else next(iter(values))

    @property
    def state_size(self) -> Any:
        sizes = self._each(mechanism.alignments_size for mechanism in self._mechanisms)
        history = sizes if self._alignment_history else self._each(() for _ in self._mechanisms)
        return AttentionWrapperState(
            self._cell.state_size, self._attention_size, tf.TensorShape([]), sizes, history, sizes
        )

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        given = self._initial_cell_state
        alignments = [mechanism.initial_alignments(batch_size, dtype) for mechanism in self._mechanisms]
        histories = (
            tf.TensorArray(dtype, 0, dynamic_size=True, element_shape=part.shape) if self._alignment_history else ()
            for part in alignments
        )
        return AttentionWrapperState(
            self._cell.zero_state(batch_size, dtype) if given is None else given,
            batch_of_zeros(self._attention_size, batch_size, dtype),
            tf.constant(0),
            self._each(alignments),
            self._each(histories),
            self._each(mechanism.initial_state(batch_size, dtype) for mechanism in self._mechanisms),
        )

    def call(self, inputs: Any, state: Any) -> Any:
        output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        results = []
        for index, mechanism in enumerate(self._mechanisms):
            history, inner = (part[index] if self._is_multi else part for part in state[-2:])
            alignments, inner = mechanism(output, state=inner)
            context = tf.linalg.matvec(mechanism.values, alignments, transpose_a=True)
            if self._attention_layers:
                context = self._attention_layers[index](tf.concat([output, context], 1))
            history = history.write(state.time, alignments) if self._alignment_history else ()
            results.append((context, alignments, history, inner))
        contexts, *parts = zip(*results, strict=True)
        attention = tf.concat(contexts, 1)
        state = AttentionWrapperState(cell_state, attention, state.time + 1, *map(self._each, parts))
        return attention if self._output_attention else output, state
