"""A cell that looks at the outputs of an encoder after each step, and the ways to score them."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from ..networks.layer_ops import sizes_of
from ..networks.layers import Dense
from ..state.weight_store import store
from .cells import RNNCell, batch_of_zeros


class AttentionMechanism:
    """Subclasses have `values`, `alignments_size`, `state_size`, `initial_alignments`, `initial_state` and a call."""


class BaseAttention(AttentionMechanism):
    """`probability_fn` takes the scores and the last state. The attributes have their TF1 names, for subclasses."""

    def __init__(
        self,
        query_layer: Any,
        memory: Any,
        probability_fn: Any,
        memory_sequence_length: Any = None,
        memory_layer: Any = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: Any = None,
        custom_key_value_fn: Any = None,
        name: Any = None,
    ) -> None:
        def probabilities(scores: Any, state: Any) -> Any:
            return probability_fn(mask_scores(scores, memory_sequence_length, None, score_mask_value), state)

        self._query_layer, self._memory_layer, self._name = query_layer, memory_layer, name
        self._probability_fn, self._values = probabilities, mask_memory(memory, memory_sequence_length)
        self._keys = self._values if memory_layer is None else memory_layer(self._values)
        self.dtype = self._keys.dtype.name
        if custom_key_value_fn:
            self._keys, self._values = custom_key_value_fn(self._keys, self._values)
        self._batch_size, self._alignments_size = sizes_of(self._keys)[:2]

    query_layer = property(lambda self: self._query_layer)
    memory_layer = property(lambda self: self._memory_layer)
    values = property(lambda self: self._values)
    keys = property(lambda self: self._keys)
    batch_size = property(lambda self: self._batch_size)
    alignments_size = state_size = property(lambda self: self._alignments_size)

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return batch_of_zeros(self._alignments_size, batch_size, dtype)

    def initial_state(self, batch_size: Any, dtype: Any) -> Any:
        return self.initial_alignments(batch_size, dtype)


def _mask(values: Any, lengths: Any, mask: Any) -> Any:
    return mask if lengths is None else tf.sequence_mask(lengths, tf.shape(values)[1])


def mask_memory(
    memory: Any, memory_sequence_length: Any = None, memory_mask: Any = None, check_inner_dims_defined: bool = True
) -> Any:
    memory = tf.convert_to_tensor(memory)
    if (mask := _mask(memory, memory_sequence_length, memory_mask)) is None:
        return memory
    return memory * tf.cast(mask, memory.dtype)[(..., *[None] * (memory.shape.rank - 2))]


def mask_scores(
    score: Any, memory_sequence_length: Any = None, memory_mask: Any = None, score_mask_value: Any = None
) -> Any:
    if (mask := _mask(score, memory_sequence_length, memory_mask)) is None:
        return score
    return tf.where(mask, score, tf.cast(-math.inf if score_mask_value is None else score_mask_value, score.dtype))


def hardmax(logits: Any, name: Any = None) -> Any:
    logits = tf.convert_to_tensor(logits)
    return tf.one_hot(tf.argmax(logits, -1), sizes_of(logits)[-1], dtype=logits.dtype)


def luong_score(query: Any, keys: Any, scale: Any) -> Any:
    scores = tf.linalg.matvec(keys, query)
    return scores if scale is None else scale * scores


def bahdanau_score(
    processed_query: Any, keys: Any, attention_v: Any, attention_g: Any = None, attention_b: Any = None
) -> Any:
    hidden = keys + processed_query[:, None]
    if attention_g is not None and attention_b is not None:
        hidden += attention_b
        attention_v = attention_g * attention_v * tf.math.rsqrt(tf.reduce_sum(tf.square(attention_v)))
    return tf.reduce_sum(attention_v * tf.tanh(hidden), 2)


class _Scored(BaseAttention):
    _default_scope: str

    def _start(self, units: int, memory: Any, lengths: Any, probability_fn: Any, dtype: Any, **options: Any) -> None:
        query_layer, memory_layer = (
            Dense(units, name=f"{part}_layer", use_bias=False, dtype=dtype or tf.float32)
            for part in ("query", "memory")
        )
        BaseAttention.__init__(self, query_layer, memory, probability_fn, lengths, memory_layer, **options)
        self._num_units = units

    def _scores(self, query: Any) -> Any:
        raise NotImplementedError

    def __call__(self, query: Any, state: Any) -> Any:
        with store.scope(None, self._default_scope):
            scores = self._scores(query)
        alignments = self._probability_fn(scores, state)
        return alignments, alignments


def _of_scores(probability_fn: Any) -> Any:
    return lambda scores, _: (probability_fn or tf.nn.softmax)(scores)


class LuongAttention(_Scored):
    """Scores by the product of query and key."""

    _default_scope = "luong_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        probability_fn: Any = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Any = None,
        name: Any = "LuongAttention",
    ) -> None:
        options = {"score_mask_value": score_mask_value, "custom_key_value_fn": custom_key_value_fn, "name": name}
        self._start(num_units, memory, memory_sequence_length, _of_scores(probability_fn), dtype, **options)
        self._scale, self._query_layer = scale, None

    def _scores(self, query: Any) -> Any:
        gain = store.get("attention_g", [], query.dtype, tf.ones_initializer) if self._scale else None
        return luong_score(query, self._keys, gain)


class BahdanauAttention(_Scored):
    """Scores by a small network over the sum of query and key."""

    _default_scope = "bahdanau_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        probability_fn: Any = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Any = None,
        name: Any = "BahdanauAttention",
    ) -> None:
        options = {"score_mask_value": score_mask_value, "custom_key_value_fn": custom_key_value_fn, "name": name}
        self._start(num_units, memory, memory_sequence_length, _of_scores(probability_fn), dtype, **options)
        self._normalize = normalize

    def _scores(self, query: Any) -> Any:
        query, gain, shift = self.query_layer(query), None, None
        direction = store.get("attention_v", [self._num_units], query.dtype)
        if self._normalize:
            gain = store.get("attention_g", [], query.dtype, tf.constant_initializer(self._num_units**-0.5))
            shift = store.get("attention_b", [self._num_units], query.dtype, tf.zeros_initializer)
        return bahdanau_score(query, self._keys, direction, gain, shift)


def compute_attention(attention_mechanism: Any, cell_output: Any, attention_state: Any, attention_layer: Any) -> Any:
    """(attention, alignments, next state)."""
    alignments, state = attention_mechanism(cell_output, state=attention_state)
    context = tf.linalg.matvec(attention_mechanism.values, alignments, transpose_a=True)
    return (
        context if attention_layer is None else attention_layer(tf.concat([cell_output, context], 1)),
        alignments,
        state,
    )


class AttentionWrapperState(NamedTuple):
    cell_state: Any
    attention: Any
    time: Any
    alignments: Any
    alignment_history: Any
    attention_state: Any

    def clone(self, **parts: Any) -> "AttentionWrapperState":
        """A part keeps what was known about its shape, as a loop needs it."""

        def like(old: Any, new: Any) -> Any:
            return tf.ensure_shape(new, old.shape) if tf.is_tensor(old) and tf.is_tensor(new) else new

        twin = self._replace(**parts)
        same = len(tf.nest.flatten(twin)) == len(tf.nest.flatten(self))
        kept = map(like, tf.nest.flatten(self), tf.nest.flatten(twin))
        return tf.nest.pack_sequence_as(twin, list(kept)) if same else twin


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
        super().__init__(name=name, dtype=dtype)
        self._cell, self._initial_cell_state = cell, initial_cell_state
        self._is_multi, self._attention_mechanisms = (
            tf.nest.is_nested(attention_mechanism),
            tf.nest.flatten(attention_mechanism),
        )
        self._alignment_history, self._output_attention = alignment_history, output_attention
        self._cell_input_fn = cell_input_fn or (lambda inputs, attention: tf.concat([inputs, attention], -1))
        if attention_layer_size is not None:
            sizes = tf.nest.flatten(attention_layer_size)
            attention_layer = [Dense(size, name="attention_layer", use_bias=False) for size in sizes]
        self._attention_layers = [] if attention_layer is None else tf.nest.flatten(attention_layer)
        sizes = [mechanism.values.shape[-1] for mechanism in self._attention_mechanisms]
        for index, layer in enumerate(self._attention_layers):
            sizes[index] = layer.compute_output_shape([None, cell.output_size + sizes[index]])[-1]
        self._attention_layer_size = sum(sizes)
        self._attention_fn = attention_fn or compute_attention

    @property
    def output_size(self) -> Any:
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    def _item_or_tuple(self, values: Any) -> Any:
        return tuple(values) if self._is_multi else next(iter(values))

    @property
    def state_size(self) -> Any:
        sizes = self._item_or_tuple(mechanism.alignments_size for mechanism in self._attention_mechanisms)
        history = sizes if self._alignment_history else self._item_or_tuple(() for _ in self._attention_mechanisms)
        inner = self._item_or_tuple(mechanism.state_size for mechanism in self._attention_mechanisms)
        return AttentionWrapperState(
            self._cell.state_size, self._attention_layer_size, tf.TensorShape([]), sizes, history, inner
        )

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        given = self._initial_cell_state
        alignments = [mechanism.initial_alignments(batch_size, dtype) for mechanism in self._attention_mechanisms]
        histories = (
            tf.TensorArray(dtype, 0, dynamic_size=True, element_shape=part.shape) if self._alignment_history else ()
            for part in alignments
        )
        return AttentionWrapperState(
            self._cell.zero_state(batch_size, dtype) if given is None else given,
            batch_of_zeros(self._attention_layer_size, batch_size, dtype),
            tf.constant(0),
            self._item_or_tuple(alignments),
            self._item_or_tuple(histories),
            self._item_or_tuple(mechanism.initial_state(batch_size, dtype) for mechanism in self._attention_mechanisms),
        )

    def call(self, inputs: Any, state: Any) -> Any:
        output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        results = []
        for index, mechanism in enumerate(self._attention_mechanisms):
            history, inner = (part[index] if self._is_multi else part for part in state[-2:])
            layer = self._attention_layers[index] if self._attention_layers else None
            context, alignments, inner = self._attention_fn(mechanism, output, inner, layer)
            history = history.write(state.time, alignments) if self._alignment_history else ()
            results.append((context, alignments, history, inner))
        contexts, *parts = zip(*results, strict=True)
        attention = tf.concat(contexts, 1)
        state = AttentionWrapperState(cell_state, attention, state.time + 1, *map(self._item_or_tuple, parts))
        return attention if self._output_attention else output, state
