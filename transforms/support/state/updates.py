"""Changes to state that a builder describes and a step applies."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf


class Update:
    """A pending `action(*values)`. The values are tensors, or nests of them; the action holds none."""

    def __init__(self, action: Callable[..., Any], *values: Any) -> None:
        self.action = action
        self.values = values


def apply_updates(updates: Any) -> Any:
    """Applies each `Update` in a nest once, and returns the nest with the results in their places."""
    results: dict[int, Any] = {}

    def apply(item: Any) -> Any:
        if not isinstance(item, Update):
            return item
        if id(item) not in results:
            results[id(item)] = item.action(*tf.nest.map_structure(apply, item.values))
        return results[id(item)]

    return tf.nest.map_structure(apply, updates)


def after(first: Any, update: Any) -> Update:
    """An update that applies others before it."""
    return Update(lambda _, result: result, first, update)


def with_dependencies(dependencies: Any, output_tensor: Any, name: Any = None) -> Update:
    return after(dependencies, output_tensor)


def scatter_update(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_update(_slices(variable, indices, rows))


def scatter_add(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_add(_slices(variable, indices, rows))


def scatter_sub(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_sub(_slices(variable, indices, rows))


def scatter_mul(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_mul(_slices(variable, indices, rows))


def scatter_div(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_div(_slices(variable, indices, rows))


def scatter_min(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_min(_slices(variable, indices, rows))


def scatter_max(variable: Any, indices: Any, rows: Any) -> Any:
    return variable.scatter_max(_slices(variable, indices, rows))


def _slices(variable: Any, indices: Any, rows: Any) -> Any:
    return tf.IndexedSlices(tf.convert_to_tensor(rows, variable.dtype), tf.convert_to_tensor(indices))
