"""Creates variables at once, in or out of a trace, and shows them to Keras."""

import contextlib
import functools
import sys
import types
from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf


def active_store() -> Any:
    """The weight store if the program has imported it, else None."""
    return getattr(sys.modules.get(f"{__package__}.weight_store"), "store", None)


def required_store(purpose: str) -> Any:
    store = active_store()
    if store is None:
        raise ValueError(f"{purpose} needs the weight store: import {__package__}.weight_store, and rewrite again.")
    return store


def unwrap(variable: Any) -> Any:
    """The `tf.Variable` inside a Keras variable. Anything else comes back as it is."""
    return variable.value if isinstance(variable, keras.Variable) else variable


def name_of(variable: Any) -> str:
    """The name that a checkpoint knows a variable by."""
    return str(unwrap(variable).name).rsplit(":", 1)[0]


def reject(**options: Any) -> None:
    for option, value in options.items():
        if value:
            raise NotImplementedError(f"The option `{option}` is not supported.")


@functools.cache
def _variable_class() -> Any:
    """As in TensorFlow 1, a variable is always true, and equal only to itself, so it can be a key or in a set."""
    with tf.Graph().as_default():
        plain = type(tf.Variable(0.0))
    identity = {name: getattr(object, name) for name in ("__eq__", "__ne__", "__hash__")}
    identity["__bool__"] = lambda _: True
    return types.new_class("Variable", (plain,), exec_body=lambda members: members.update(identity))


def _create(_: Any, *, initial_value: Any, **options: Any) -> Any:
    kept = {key: options.get(key) for key in ("trainable", "name", "dtype", "shape", "constraint")}
    return _variable_class()(initial_value, **kept)


@contextlib.contextmanager
def creating_eagerly() -> Iterator[None]:
    """Bypasses the variable creator of `tf.function`, which traces again or refuses."""
    with tf.init_scope(), tf.variable_creator_scope(_create):
        yield


def create_variable(value: Any, name: str, trainable: bool, **options: Any) -> Any:
    with creating_eagerly():
        # The closing slash keeps the enclosing name scopes out of the name.
        return tf.Variable(value, name=f"{name}/", trainable=trainable, **options)


class Weight(keras.Variable):
    """The Keras view of an existing `tf.Variable`. Both share one value."""

    def __init__(self, variable: Any) -> None:
        with tf.init_scope():
            shape = variable.shape if variable.shape.is_fully_defined() else variable.read_value().shape
        # Keras takes only a callable while it works out a layer's shapes.
        super().__init__(
            lambda *_, **__: variable,
            shape=tuple(shape),
            dtype=variable.dtype.name,
            trainable=variable.trainable,
            autocast=False,
            name=name_of(variable).replace("/", "."),
        )

    @classmethod
    def of(cls, variable: Any) -> Any:
        """One view for each variable, so that Keras counts it once however many layers hold it."""
        if not hasattr(variable, "keras_view"):
            variable.keras_view = cls(variable)
        return variable.keras_view

    def _initialize_with_initializer(self, initializer: Any) -> None:
        self._initialize(initializer())
