"""Ways to trace a function that `tf.function` alone does not offer."""

import contextlib
import copy
import functools
import inspect
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..state.variables import active_store
from .calls import direct
from .feeds import spec_of


def once(builder: Callable[..., Any]) -> Callable[..., Any]:
    """The first call traces the builder. Every call replays its TensorFlow operations on the tensors given."""
    traced: dict[str, Any] = {}

    @functools.wraps(builder)
    def replay(*arguments: Any) -> Any:
        store = active_store()
        given = _counterparts(traced["arguments"], arguments) if traced else _tensors_in(arguments)

        def trace(*tensors: Any) -> list[Any]:
            with store.collecting() if store else contextlib.nullcontext({}) as collected:
                own = _with_tensors(arguments, given, tensors)
                before = [dict(_parts(argument)) for argument in own]
                result = builder(*own)
            traced["result"] = result, collected, list(map(_changes, before, own))
            traced["outputs"] = [t for t in _tensors_in(traced["result"]) if t.graph is _current_graph()]
            return list(traced["outputs"])

        if not traced:
            traced["arguments"] = arguments
            specs = [tf.type_spec_from_value(tensor) for tensor in given]
            traced["function"] = tf.function(trace, autograph=False).get_concrete_function(*specs)
        result, collected, changes = _with_tensors(traced["result"], traced["outputs"], traced["function"](*given))
        for argument, changed in zip(arguments, changes, strict=True):
            _change(argument, changed)
        for key, values in collected.items():
            for value in values:
                store.collect([key], value)
        return result

    return replay


def with_inputs(specs: list[Any], caller: Any = direct) -> Callable[[Callable[..., Any]], "Step"]:
    """Like `tf.function(input_signature=specs)`, but an argument may be None, and a function stands for its result.

    Keyword-only parameters take plain values.
    """
    return functools.partial(Step, specs, caller)


class Step:
    """One `tf.function` for each combination of arguments that is left out, and of plain values."""

    def __init__(self, specs: list[Any], caller: Any, python_function: Callable[..., Any]) -> None:
        self.specs, self.caller, self.python_function = specs, caller, python_function
        self.signature = inspect.signature(python_function)
        self.functions: dict[Any, Any] = {}

    @functools.cached_property
    def input_signature(self) -> list[Any]:
        return [spec_of(s.get_concrete_function().structured_outputs) if callable(s) else s for s in self.specs]

    def function_for(self, given: tuple[bool, ...], **plain: Any) -> Any:
        if (key := (given, *plain.values())) not in self.functions:
            function = _given(self.python_function, plain) if plain else self.python_function
            nothing = tf.type_spec_from_value(None)
            specs = [spec if present else nothing for spec, present in zip(self.input_signature, given, strict=True)]
            self.functions[key] = self.caller(tf.function(function, input_signature=specs, autograph=False))
        return self.functions[key]

    def get_concrete_function(self) -> Any:
        return self.function_for(tuple(spec is not None for spec in self.input_signature)).get_concrete_function()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        pairs = zip(self.input_signature, bound.args, strict=True)
        values = [None if spec is None else value for spec, value in pairs]
        return self.function_for(tuple(value is not None for value in values), **bound.kwargs)(*values)


def _given(function: Callable[..., Any], plain: dict[str, Any]) -> Callable[..., Any]:
    return lambda *tensors: function(*tensors, **plain)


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


def _changes(before: dict[Any, Any], value: Any) -> dict[Any, Any]:
    return {key: part for key, part in _parts(value).items() if key not in before or before[key] is not part}


def _change(value: Any, changes: dict[Any, Any]) -> None:
    """Adds to an argument what the builder added to the one that it was traced with."""
    for key, part in changes.items():
        if isinstance(value, list):
            value[key : key + 1] = [part]
        else:
            _parts(value)[key] = part


def _tensors_in(root: Any) -> list[Any]:
    return _counterparts(root, root)


def _counterparts(model: Any, root: Any) -> list[Any]:
    """What `root` holds wherever `model` holds a traced tensor."""
    found, seen, pending = [], set(), [(model, root)]
    while pending:
        part, value = pending.pop()
        if id(part) not in seen:
            seen.add(id(part))
            found += [value] if _is_traced(part) else []
            pending += [(inner, _parts(value).get(key)) for key, inner in _parts(part).items()]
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
