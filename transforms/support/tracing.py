"""Runs a builder's Python exactly once, however many steps use what it builds."""

import copy
import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf


def once(builder: Callable[..., Any]) -> Callable[..., Any]:
    """The first call traces the builder. Every call replays its TensorFlow operations on the tensors given."""
    traced: dict[str, Any] = {}

    @functools.wraps(builder)
    def replay(*arguments: Any) -> Any:
        given = _tensors_in(arguments)

        def trace(*tensors: Any) -> list[Any]:
            traced["result"] = builder(*_with_tensors(arguments, given, tensors))
            traced["outputs"] = [t for t in _tensors_in(traced["result"]) if t.graph is _current_graph()]
            return list(traced["outputs"])

        if not traced:
            specs = [tf.type_spec_from_value(tensor) for tensor in given]
            traced["function"] = tf.function(trace, autograph=False).get_concrete_function(*specs)
        return _with_tensors(traced["result"], traced["outputs"], traced["function"](*given))

    return replay


def _current_graph() -> Any:
    """The graph that is being traced."""
    return tf.constant(0).graph


def _is_traced(value: Any) -> bool:
    values = value.values if isinstance(value, tf.SparseTensor | tf.IndexedSlices) else value
    return bool(tf.is_symbolic_tensor(values))


def _parts(value: Any) -> dict[Any, Any]:
    """What a container or a plain object holds."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    foreign = type(value).__module__.partition(".")[0] in ("builtins", "tensorflow", "keras", "numpy", "absl")
    return {} if foreign or hasattr(value, "trainable_variables") else getattr(value, "__dict__", {})


def _tensors_in(root: Any) -> list[Any]:
    found, seen, pending = [], set(), [root]
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            found += [value] if _is_traced(value) else []
            pending += _parts(value).values()
    return found


def _with_tensors(root: Any, old: list[Any], new: Any) -> Any:
    """A copy of the structure with other tensors in it. The parts that hold none are shared."""
    done = {id(before): after for before, after in zip(old, new, strict=True)}

    def rebuilt(value: Any) -> Any:
        if id(value) not in done:
            done[id(value)] = value
            parts = _parts(value)
            fresh = {key: rebuilt(part) for key, part in parts.items()}
            if any(fresh[key] is not part for key, part in parts.items()):
                done[id(value)] = _like(value, fresh)
        return done[id(value)]

    return rebuilt(root)


def _like(value: Any, parts: dict[Any, Any]) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(*parts.values()) if hasattr(value, "_fields") else type(value)(parts.values())
    twin = copy.copy(value)
    (twin if isinstance(twin, dict) else vars(twin)).update(parts)
    return twin
