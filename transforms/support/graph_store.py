"""For a program that still builds a `tf.compat.v1` graph: the layers and cells keep their variables in that graph."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from .updates import apply_updates
from .weight_store import store


def enable() -> None:
    """Replaces the methods of the weight store with the functions of the default graph."""
    v1 = tf.compat.v1

    def regularize(variable: Any, regularizer: Any) -> None:
        with tf.init_scope():  # out of any loop or branch
            penalty = regularizer(variable)
        if penalty is not None:
            v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, penalty)

    def collect(keys: Iterable[str], value: Any) -> None:
        v1.add_to_collections(keys, apply_updates(value))

    store.__dict__.update(
        get=v1.get_variable,
        regularize=regularize,
        collect=collect,
        scope=v1.variable_scope,
        current_scope=v1.get_variable_scope,
        name_scope=v1.name_scope,
        collection=v1.get_collection,
        add_to_collection=v1.add_to_collection,
        add_to_collections=v1.add_to_collections,
        clear_collection=lambda key: v1.get_default_graph().clear_collection(key),
    )
