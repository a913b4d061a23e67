"""Runs cells over sequences. Past the end of a sequence, its outputs are zero and its state stays."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from ..state.scopes import variable_scope


def swap_batch_and_time(values: Any) -> Any:
    def swap(value: Any) -> Any:
        value = tf.convert_to_tensor(value)
        if value.shape.rank is None:
            return tf.transpose(value, tf.concat([[1, 0], tf.range(2, tf.rank(value))], 0))
        return tf.transpose(value, [1, 0, *range(2, value.shape.rank)]) if value.shape.rank > 1 else value

    return tf.nest.map_structure(swap, values)


def where_running(running: Any, new: Any, old: Any) -> Any:
    """Takes each example from `new` or from `old`, which may be None for zeros. What has no batch axis is new."""

    def pick(new: Any, old: Any) -> Any:
        if isinstance(new, tf.TensorArray) or new.shape.rank == 0:
            return new
        mask = tf.reshape(running, [-1] + [1] * (new.shape.rank - 1))
        return tf.ensure_shape(tf.where(mask, new, tf.zeros_like(new) if old is None else old), new.shape)

    parts = tf.nest.flatten(new)
    olds = [None] * len(parts) if old is None else tf.nest.flatten(old)
    return tf.nest.pack_sequence_as(new, list(map(pick, parts, olds)))


def keep_shapes(new: Any, old: Any) -> Any:
    """The parts of `new` in the nest of `old`, with what is known about their shapes, as a loop needs them."""
    parts = zip(tf.nest.flatten(new), tf.nest.flatten(old), strict=True)
    kept = [tf.ensure_shape(part, other.shape) if isinstance(part, tf.Tensor) else part for part, other in parts]
    return tf.nest.pack_sequence_as(old, kept)


def _as_tensors(state: Any) -> Any:
    return tf.nest.map_structure(lambda part: part if isinstance(part, tf.TensorArray) else tf.identity(part), state)


def _first_state(cell: Any, state: Any, first: Any, batch_axis: int, dtype: Any) -> Any:
    if state is not None:
        return _as_tensors(state)
    if dtype is None:
        raise ValueError("Without an initial state, give the `dtype`.")
    batch_size = first.shape[batch_axis] or tf.shape(first)[batch_axis]
    if hasattr(cell, "get_initial_state"):
        return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
    return cell.zero_state(batch_size, dtype)


def _step(cell: Any, inputs: Any, state: Any, time: Any, lengths: Any) -> Any:
    outputs, new_state = cell(inputs, state)
    if lengths is None:
        return outputs, new_state
    running = time < lengths
    return where_running(running, outputs, None), where_running(running, new_state, state)


def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> Any:
    """(outputs, final state) for inputs of shape [batch, time, ...], in a `tf.while_loop`."""
    inputs = tf.nest.map_structure(tf.convert_to_tensor, inputs) if time_major else swap_batch_and_time(inputs)
    first = tf.nest.flatten(inputs)[0]
    lengths = None if sequence_length is None else tf.cast(sequence_length, tf.int32)
    count = tf.shape(first)[0]
    steps = count if lengths is None else tf.clip_by_value(tf.reduce_max(lengths), 1, count)
    sources = tf.nest.map_structure(lambda part: tf.TensorArray(part.dtype, count).unstack(part), inputs)
    shapes: list[Any] = []

    def advance(time: Any, arrays: Any, state: Any) -> Any:
        current = tf.nest.map_structure(lambda source: source.read(time), sources)
        outputs, new_state = _step(cell, current, state, time, lengths)
        shapes[:] = [part.shape for part in tf.nest.flatten(outputs)]
        arrays = [array.write(time, part) for array, part in zip(arrays, tf.nest.flatten(outputs), strict=True)]
        return time + 1, arrays, keep_shapes(new_state, state)

    with variable_scope(scope or "rnn"):
        state = _first_state(cell, initial_state, first, 1, dtype)
        dtype = dtype or tf.nest.flatten(state)[0].dtype
        arrays = [tf.TensorArray(dtype, count) for _ in tf.nest.flatten(cell.output_size)]
        _, arrays, state = tf.while_loop(
            lambda time, *_: time < steps,
            advance,
            (0, arrays, state),
            parallel_iterations=parallel_iterations or 32,
            swap_memory=swap_memory,
        )
    stacked = [tf.ensure_shape(array.stack(), first.shape[:1] + shapes[index]) for index, array in enumerate(arrays)]
    outputs = tf.nest.pack_sequence_as(cell.output_size, stacked)
    return outputs if time_major else swap_batch_and_time(outputs), state


def static_rnn(
    cell: Any,
    inputs: Sequence[Any],
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Any:
    """(list of outputs, final state) for a list with the inputs of each time step."""
    if not tf.nest.is_nested(inputs) or not inputs:
        raise TypeError("The inputs must be a list with at least one time step.")
    lengths = None if sequence_length is None else tf.cast(sequence_length, tf.int32)
    outputs = []
    with variable_scope(scope or "rnn") as opened:
        state = _first_state(cell, initial_state, tf.nest.flatten(inputs)[0], 0, dtype)
        for time, current in enumerate(inputs):
            output, state = _step(cell, current, state, time, lengths)
            outputs.append(output)
            if opened:
                opened.reuse_variables()
    return outputs, state


def reversed_in_time(values: Any, lengths: Any, time_axis: int) -> Any:
    def reverse(value: Any) -> Any:
        if lengths is None:
            return tf.reverse(value, [time_axis])
        return tf.reverse_sequence(value, tf.cast(lengths, tf.int32), time_axis, 1 - time_axis)

    return tf.nest.map_structure(reverse, values)


def _reversed_steps(steps: Sequence[Any], lengths: Any) -> list[Any]:
    if lengths is None:
        return list(steps)[::-1]
    stacked = reversed_in_time(tf.nest.map_structure(lambda *parts: tf.stack(parts), *steps), lengths, 0)
    columns = [tf.unstack(part, len(steps)) for part in tf.nest.flatten(stacked)]
    return [tf.nest.pack_sequence_as(stacked, list(parts)) for parts in zip(*columns, strict=True)]


def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> Any:
    """((forward outputs, backward outputs), (forward state, backward state))."""
    common, time_axis = (dtype, parallel_iterations, swap_memory, time_major), 0 if time_major else 1
    with variable_scope(scope or "bidirectional_rnn"):
        with variable_scope("fw") as opened:
            forward, state_fw = dynamic_rnn(cell_fw, inputs, sequence_length, initial_state_fw, *common, opened)
        with variable_scope("bw") as opened:
            inputs = reversed_in_time(inputs, sequence_length, time_axis)
            backward, state_bw = dynamic_rnn(cell_bw, inputs, sequence_length, initial_state_bw, *common, opened)
    return (forward, reversed_in_time(backward, sequence_length, time_axis)), (state_fw, state_bw)


def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Sequence[Any],
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Any:
    """(outputs, forward state, backward state). Each output joins those of both directions."""
    with variable_scope(scope or "bidirectional_rnn"):
        with variable_scope("fw") as opened:
            forward, state_fw = static_rnn(cell_fw, inputs, initial_state_fw, dtype, sequence_length, opened)
        with variable_scope("bw") as opened:
            inputs = _reversed_steps(inputs, sequence_length)
            backward, state_bw = static_rnn(cell_bw, inputs, initial_state_bw, dtype, sequence_length, opened)
    backward = _reversed_steps(backward, sequence_length)
    return tf.nest.map_structure(lambda *pair: tf.concat(pair, 1), forward, backward), state_fw, state_bw


def _levels(cells_fw: Sequence[Any], cells_bw: Sequence[Any], states_fw: Any, states_bw: Any) -> Any:
    unset = [None] * len(cells_fw)
    return enumerate(zip(cells_fw, cells_bw, states_fw or unset, states_bw or unset, strict=True))


def stack_bidirectional_rnn(
    cells_fw: Sequence[Any],
    cells_bw: Sequence[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Any:
    """Each level takes the joined outputs of the one below."""
    finals = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for number, (fw, bw, start_fw, start_bw) in _levels(cells_fw, cells_bw, initial_states_fw, initial_states_bw):
            with variable_scope(f"cell_{number}") as opened:
                inputs, *states = static_bidirectional_rnn(
                    fw, bw, inputs, start_fw, start_bw, dtype, sequence_length, opened
                )
            finals.append(states)
    return inputs, *zip(*finals, strict=True)


def stack_bidirectional_dynamic_rnn(
    cells_fw: Sequence[Any],
    cells_bw: Sequence[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> Any:
    """Each level takes the joined outputs of the one below."""
    finals = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for number, (fw, bw, start_fw, start_bw) in _levels(cells_fw, cells_bw, initial_states_fw, initial_states_bw):
            with variable_scope(f"cell_{number}"):
                outputs, states = bidirectional_dynamic_rnn(
                    fw,
                    bw,
                    inputs,
                    sequence_length,
                    start_fw,
                    start_bw,
                    dtype,
                    parallel_iterations,
                    swap_memory,
                    time_major,
                )
            inputs = tf.concat(outputs, 2)
            finals.append(states)
    return inputs, *zip(*finals, strict=True)


def raw_rnn(
    cell: Any, loop_fn: Any, parallel_iterations: int | None = None, swap_memory: bool = False, scope: Any = None
) -> Any:
    """(arrays of what was emitted, final state, final loop state). `loop_fn` picks each input, and the end."""

    def advance(time: Any, arrays: Any, carried: Any) -> Any:
        finished, inputs, state, own = carried
        outputs, new_state = cell(inputs, state)
        ends, inputs, new_state, emitted, new_own = loop_fn(
            time + 1, outputs, new_state, None if first_own is None else own
        )
        emitted = tf.nest.flatten(where_running(~finished, emitted, None))
        arrays = [array.write(time, part) for array, part in zip(arrays, emitted, strict=True)]
        own = own if new_own is None or first_own is None else new_own
        return (
            time + 1,
            arrays,
            keep_shapes((finished | ends, inputs, where_running(~finished, new_state, state), own), carried),
        )

    with variable_scope(scope or "rnn"):
        finished, inputs, state, example, first_own = loop_fn(tf.constant(0), None, None, None)
        state, own = _as_tensors(state), _as_tensors(() if first_own is None else first_own)
        sizes = cell.output_size if example is None else example
        first_type = tf.nest.flatten(state)[0].dtype
        arrays = [
            tf.TensorArray(first_type if example is None else part.dtype, 0, dynamic_size=True)
            for part in tf.nest.flatten(sizes)
        ]
        _, arrays, (_, _, state, own) = tf.while_loop(
            lambda time, arrays, carried: ~tf.reduce_all(carried[0]),
            advance,
            (0, arrays, (finished, inputs, state, own)),
            parallel_iterations=parallel_iterations or 32,
            swap_memory=swap_memory,
        )
    return tf.nest.pack_sequence_as(sizes, arrays), state, None if first_own is None else own
