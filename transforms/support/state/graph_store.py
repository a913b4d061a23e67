"""Importing this makes the layers and cells keep their variables in the default graph, where that is a TF1 graph."""

from collections.abc import Callable, Iterable
from typing import Any

import keras
import tensorflow as tf
import tensorflow.compat.v1 as v1

from .initializers import from_keras
from .updates import apply_updates
from .variables import name_of
from .weight_store import store

_WITH_EAGER_STORE = True


def _for_a_graph(initializer: Any) -> Any:
    return lambda shape, dtype, partition_info=None: initializer(shape, dtype.name)


def _get(name: str, shape: Any = None, dtype: Any = None, initializer: Any = None, *args: Any, **options: Any) -> Any:
    if isinstance(initializer, str):
        initializer = from_keras(keras.initializers.get(initializer))
    if type(initializer).__module__.startswith("keras."):
        initializer = _for_a_graph(initializer)
    return v1.get_variable(name, shape, dtype, initializer, *args, **options)


def _regularize(variable: Any, regularizer: Any) -> None:
    with tf.init_scope(), v1.name_scope(f"{name_of(variable)}/Regularizer/"):  # out of any loop or branch
        penalty = regularizer(variable)
    if penalty is not None:
        v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, penalty)


def _collect(keys: Iterable[str], value: Any) -> None:
    v1.add_to_collections(keys, apply_updates(value))


def _by_mode(name: str, of_a_graph: Callable[..., Any]) -> Callable[..., Any]:
    def method(*args: Any, **options: Any) -> Any:
        # Eager TF1 code shows itself by its variable scopes.
        if not v1.executing_eagerly_outside_functions() or v1.get_variable_scope().name:
            return of_a_graph(*args, **options)
        if not _WITH_EAGER_STORE:
            raise RuntimeError(
                "This copy has variables only in a graph. Put the call under `with trace.recording():`, or import "
                "`weight_store` in the project and run `tfmigrate rewrite` again."
            )
        return getattr(type(store), name)(store, *args, **options)

    return method


def enable() -> None:
    """Hands the methods of the weight store to the default graph, while that is a TF1 graph."""
    functions = {
        "get": _get,
        "regularize": _regularize,
        "collect": _collect,
        "scope": v1.variable_scope,
        "current_scope": v1.get_variable_scope,
        "name_scope": v1.name_scope,
        "collection": v1.get_collection,
        "add_to_collection": v1.add_to_collection,
        "add_to_collections": v1.add_to_collections,
        "clear_collection": lambda key: v1.get_default_graph().clear_collection(key),
    }
    store.__dict__.update({name: _by_mode(name, function) for name, function in functions.items()})


enable()
