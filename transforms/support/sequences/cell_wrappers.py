"""Cells that are made of other cells."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from ..state import seeds
from ..state.initializers import RandomUniform
from ..state.scopes import variable_scope
from ..state.variables import active_store, reject, required_store
from .cells import LSTMStateTuple, RNNCell


class MultiRNNCell(RNNCell):
    """Each cell takes the output of the one before. A cell that is listed twice shares its weights."""

    def __init__(self, cells: Sequence[Any], state_is_tuple: bool = True) -> None:
        if not cells:
            raise ValueError("A MultiRNNCell needs at least one cell.")
        super().__init__()
        self._cells, self._state_is_tuple = cells, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        if self._state_is_tuple:
            return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)
        return super().zero_state(batch_size, dtype)

    def named_weights(self) -> dict[str, Any]:
        named: dict[int, Any] = {}
        for number, cell in enumerate(self._cells):
            for name, variable in cell.named_weights().items():
                named.setdefault(id(variable), (f"{self._base_name}/cell_{number}/{name}", variable))
        return dict(named.values())

    def call(self, inputs: Any, state: Any) -> Any:
        if not self._state_is_tuple:
            state = tf.split(state, [cell.state_size for cell in self._cells], 1)
        states = []
        for number, cell in enumerate(self._cells):
            with variable_scope(f"cell_{number}"):
                inputs, new_state = cell(inputs, state[number])
            states.append(new_state)
        return inputs, tuple(states) if self._state_is_tuple else tf.concat(states, 1)


class _Wrapper(RNNCell):
    def __init__(self, cell: Any, **options: Any) -> None:
        super().__init__(**options)
        self._cell = cell

    @property
    def wrapped_cell(self) -> Any:
        return self._cell

    @property
    def state_size(self) -> Any:
        return self._cell.state_size

    @property
    def output_size(self) -> Any:
        return self._cell.output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        return self._cell.zero_state(batch_size, dtype)

    def named_weights(self) -> dict[str, Any]:
        inner = {f"{self._base_name}/{name}": variable for name, variable in self._cell.named_weights().items()}
        return super().named_weights() | inner


class _Unscoped(_Wrapper):
    """A wrapper that does not show in the names of the weights."""

    @property
    def cell(self) -> Any:
        return self._cell

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        self.built = True
        return self._around(lambda inputs: self._cell(inputs, state, scope=scope), inputs)

    def _around(self, step: Any, inputs: Any) -> Any:
        raise NotImplementedError

    def named_weights(self) -> dict[str, Any]:
        return dict(self._cell.named_weights())


class ResidualWrapper(_Unscoped):
    def __init__(self, cell: Any, residual_fn: Any = None, **options: Any) -> None:
        super().__init__(cell, **options)
        self._residual_fn = residual_fn or (lambda inputs, outputs: tf.nest.map_structure(tf.add, inputs, outputs))

    def _around(self, step: Any, inputs: Any) -> Any:
        outputs, state = step(inputs)
        return self._residual_fn(inputs, outputs), state


class DeviceWrapper(_Unscoped):
    def __init__(self, cell: Any, device: str, **options: Any) -> None:
        super().__init__(cell, **options)
        self._device = device

    def _around(self, step: Any, inputs: Any) -> Any:
        with tf.device(self._device):
            return step(inputs)


class DropoutWrapper(_Unscoped):
    """Draws new masks at each time step, unless `variational_recurrent`. An LSTM's memory is never dropped."""

    def __init__(
        self,
        cell: Any,
        input_keep_prob: Any = 1.0,
        output_keep_prob: Any = 1.0,
        state_keep_prob: Any = 1.0,
        variational_recurrent: bool = False,
        input_size: Any = None,
        dtype: Any = None,
        seed: int | None = None,
        dropout_state_filter_visitor: Any = None,
        **options: Any,
    ) -> None:
        reject(dropout_state_filter_visitor=dropout_state_filter_visitor)
        super().__init__(cell, dtype=dtype, **options)
        self._input_keep_prob, self._output_keep_prob = input_keep_prob, output_keep_prob
        self._state_keep_prob, self._variational_recurrent, self._seed = state_keep_prob, variational_recurrent, seed
        self._noises: dict[Any, Any] = {}

    def _around(self, step: Any, inputs: Any) -> Any:
        outputs, state = step(self._drop(inputs, "input", self._input_keep_prob))
        state = self._drop(state, "state", self._state_keep_prob, _lstm_memories(state))
        return self._drop(outputs, "output", self._output_keep_prob), state

    def _drop(self, values: Any, role: str, keep_prob: Any, spared: Sequence[Any] = ()) -> Any:
        if not tf.is_tensor(keep_prob) and keep_prob == 1:
            return values
        numbers = itertools.count()

        def drop(value: Any) -> Any:
            label = f"{role}_{next(numbers)}"
            if isinstance(value, tf.TensorArray) or any(value is other for other in spared):
                return value
            if self._variational_recurrent:
                return value / keep_prob * tf.floor(keep_prob + self._noise(label, value))
            return tf.nn.dropout(value, 1.0 - keep_prob, seed=seeds.distinct(seeds.derived(self._seed, label)))

        return tf.nest.map_structure(drop, values)

    def _noise(self, label: str, value: Any) -> Any:
        """One draw for each call of the traced function, shared by all examples and time steps."""
        reject(variational_recurrent_outside_tf_function=tf.executing_eagerly())
        graph = value.graph
        while getattr(graph, "is_control_flow_graph", False):
            graph = graph.outer_graph
        if (label, id(graph)) not in self._noises:
            with graph.as_default():
                noise = tf.random.uniform(
                    [1, *value.shape[1:]], dtype=value.dtype, seed=seeds.derived(self._seed, label)
                )
            self._noises[label, id(graph)] = noise
        return self._noises[label, id(graph)]


def _lstm_memories(state: Any) -> list[Any]:
    if isinstance(state, LSTMStateTuple | RNNCell.state_tuple):
        return [state.c]
    return [memory for part in state for memory in _lstm_memories(part)] if isinstance(state, list | tuple) else []


def linear(
    args: Any, output_size: int, bias: bool, bias_initializer: Any = None, kernel_initializer: Any = None
) -> Any:
    """Maps the joined matrices with the `kernel` and `bias` of the open variable scope."""
    return Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)


class Linear:
    """`linear` as an object, which takes its weights when it is made."""

    def __init__(
        self,
        args: Any,
        output_size: int,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
    ) -> None:
        store, joined = required_store("A linear map by scope"), tf.concat(tf.nest.flatten(args), 1)
        self._weights = store.get("kernel", [joined.shape[1], output_size], joined.dtype, kernel_initializer)
        start = bias_initializer or tf.zeros_initializer
        self._biases = store.get("bias", [output_size], joined.dtype, start) if build_bias else None

    def __call__(self, args: Any) -> Any:
        outputs = tf.matmul(tf.concat(tf.nest.flatten(args), 1), self._weights)
        return outputs if self._biases is None else outputs + self._biases


def _named_linear(args: Any, size: int, kernel: str, bias: str | None, start: float) -> Any:
    store, joined = required_store("A linear map by scope"), tf.concat(tf.nest.flatten(args), 1)
    outputs = tf.matmul(joined, store.get(kernel, [joined.shape[1], size], joined.dtype))
    return outputs + store.get(bias, [size], joined.dtype, tf.constant_initializer(start)) if bias else outputs


def linear_of_tf_0(args: Any, output_size: int, bias: bool, bias_start: float = 0.0, scope: Any = None) -> Any:
    """`linear` with the parameters and the variable names that it had before TensorFlow 1.0."""
    with required_store("A linear map by scope").scope(scope or "Linear"):
        return _named_linear(args, output_size, "Matrix", "Bias" if bias else None, bias_start)


def linear_of_tf_1_0(args: Any, output_size: int, bias: bool, bias_start: float = 0.0, scope: Any = None) -> Any:
    """`linear` as in TensorFlow 1.0 and 1.1, where `scope` had no effect."""
    return _named_linear(args, output_size, "weights", "biases" if bias else None, bias_start)


class _Projecting(_Wrapper):
    def __init__(self, cell: Any, size: int, activation: Any, reuse: Any) -> None:
        super().__init__(cell, _reuse=reuse)
        self._size, self._activation = size, activation or tf.identity

    def _project(self, values: Any) -> Any:
        kernel = self.add_weight("kernel", [values.shape[1], self._size], values.dtype)
        bias = self.add_weight("bias", [self._size], values.dtype, tf.zeros_initializer)
        return self._activation(tf.matmul(values, kernel) + bias)


class InputProjectionWrapper(_Projecting):
    def __init__(
        self, cell: Any, num_proj: int, activation: Any = None, input_size: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, num_proj, activation, reuse)

    def call(self, inputs: Any, state: Any) -> Any:
        return self._cell(self._project(inputs), state)


class OutputProjectionWrapper(_Projecting):
    def __init__(self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None) -> None:
        super().__init__(cell, output_size, activation, reuse)

    @property
    def output_size(self) -> Any:
        return self._size

    def call(self, inputs: Any, state: Any) -> Any:
        outputs, state = self._cell(inputs, state)
        return self._project(outputs), state


class EmbeddingWrapper(_Wrapper):
    def __init__(
        self, cell: Any, embedding_classes: int, embedding_size: int, initializer: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        self._shape, self._initializer = [embedding_classes, embedding_size], initializer

    def call(self, inputs: Any, state: Any) -> Any:
        store = active_store()
        initializer = self._initializer or (store and store.current_scope().initializer)
        initializer = initializer or RandomUniform(-math.sqrt(3), math.sqrt(3))
        table = self.add_weight("embedding", self._shape, tf.nest.flatten(state)[0].dtype, initializer)
        return self._cell(tf.gather(table, tf.reshape(inputs, [-1])), state)


class HighwayWrapper(_Unscoped):
    """Mixes inputs and outputs by gates, whose weights are in the variable scope that it is called in."""

    def __init__(self, cell: Any, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0) -> None:
        super().__init__(cell)
        self._coupled, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

    def _around(self, step: Any, inputs: Any) -> Any:
        def gate(name: str, start: float) -> Any:
            store, size = required_store("A HighwayWrapper"), inputs.shape[1]
            product = tf.matmul(inputs, store.get(f"{name}_w", [size, size]))
            return tf.sigmoid(product + store.get(f"{name}_b", [size], initializer=tf.constant_initializer(start)))

        outputs, state = step(inputs)
        carry = gate("carry", self._carry_bias_init)
        transform = 1 - carry if self._coupled else gate("transform", -self._carry_bias_init)
        return inputs * carry + outputs * transform, state


class AttentionCellWrapper(RNNCell):
    """Attends to its own last `attn_length` outputs. The state is (that of the cell, the context, those outputs)."""

    def __init__(
        self,
        cell: Any,
        attn_length: int,
        attn_size: int | None = None,
        attn_vec_size: int | None = None,
        input_size: int | None = None,
        state_is_tuple: bool = True,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._cell, self._attn_length, self._input_size = cell, attn_length, input_size
        self.output_size = attn_size or cell.output_size
        self._attn_vec_size = attn_vec_size or self.output_size
        self._sizes = (cell.state_size, self.output_size, self.output_size * attn_length)
        self._state_is_tuple, self.state_size = state_is_tuple, self._sizes if state_is_tuple else sum(self._sizes)

    def call(self, inputs: Any, state: Any) -> Any:
        store, size = required_store("An AttentionCellWrapper"), self.output_size
        state, context, window = state if self._state_is_tuple else tf.split(state, self._sizes, 1)
        output, state = self._cell(linear([inputs, context], self._input_size or inputs.shape[1], True), state)
        past = tf.reshape(window, [-1, self._attn_length, size])
        with store.scope("attention"):
            keys = tf.tensordot(past, store.get("attn_w", [1, 1, size, self._attn_vec_size])[0, 0], 1)
            direction = store.get("attn_v", [self._attn_vec_size])
            scores = tf.reduce_sum(direction * tf.tanh(keys + linear(state, self._attn_vec_size, True)[:, None]), 2)
        context = tf.reduce_sum(tf.nn.softmax(scores)[:, :, None] * past, 1)
        with store.scope("attn_output_projection"):
            output = linear([output, context], size, True)
        parts = (state, context, tf.concat([window[:, size:], output], 1))
        return output, parts if self._state_is_tuple else tf.concat(parts, 1)
