"""For a program that still builds a `tf.compat.v1` graph: the layers and cells keep their variables in that graph."""

from collections.abc import Iterable
from typing import Any

import keras
import tensorflow as tf

from .initializers import from_keras
from .updates import apply_updates
from .weight_store import store


def _for_a_graph(initializer: Any) -> Any:
    return lambda shape, dtype, partition_info=None: initializer(shape, dtype.name)


def enable() -> None:
    """Replaces the methods of the weight store with the functions of the default graph."""
    v1 = tf.compat.v1

    def get(
        name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, *args: Any, **options: Any
    ) -> Any:
        if isinstance(initializer, str):
            initializer = from_keras(keras.initializers.get(initializer))
        if type(initializer).__module__.startswith("keras."):
            initializer = _for_a_graph(initializer)
        return v1.get_variable(name, shape, dtype, initializer, *args, **options)

    def regularize(variable: Any, regularizer: Any) -> None:
        with tf.init_scope():  # out of any loop or branch
            penalty = regularizer(variable)
        if penalty is not None:
            v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, penalty)

    def collect(keys: Iterable[str], value: Any) -> None:
        v1.add_to_collections(keys, apply_updates(value))

    store.__dict__.update(
        get=get,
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
