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
