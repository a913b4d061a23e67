"""The helpers of `tf.contrib.eager`, written with `tf.GradientTape`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from .base_layer import Layer


def implicit_value_and_gradients(f: Callable[..., Any]) -> Callable[..., Any]:
    """Makes `f` also return a (gradient, variable) pair for each trainable variable that it reads."""

    def value_and_pairs(*args: Any, **kwargs: Any) -> tuple[Any, list[tuple[Any, Any]]]:
        with tf.GradientTape() as tape:
            value = f(*args, **kwargs)
        variables = tape.watched_variables()
        if not variables:
            raise ValueError("The function read no trainable variable.")
        return value, list(zip(tape.gradient(value, variables), variables, strict=True))

    return value_and_pairs


def implicit_gradients(f: Callable[..., Any]) -> Callable[..., Any]:
    value_and_pairs = implicit_value_and_gradients(f)
    return lambda *args, **kwargs: value_and_pairs(*args, **kwargs)[1]


class Network(Layer):
    """A layer made of layers."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)
        self.layers: list[Any] = []

    def track_layer(self, layer: Any) -> Any:
        if layer not in self.layers:
            self.layers.append(layer)
        return layer

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        return self.layers[index] if index is not None else {layer.name: layer for layer in self.layers}[name]
