"""Has a Keras layer keep its weights in the weight store, and behave as it did in a TensorFlow 1 graph."""

import contextlib
import functools
import random
import re
from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf

from . import initial_values, layer_ops
from .averages import moving_statistics
from .scopes import snake_case
from .variables import Weight, creating_eagerly
from .weight_store import store


def adopt(kind: Any, args: Any, options: dict[str, Any]) -> Any:
    """A new layer of this class. A builder that runs again gets the layer of its first run."""
    key = store.space.naming.unique("keras layer")
    if key not in store.space.layers:
        with creating_eagerly(), _weights_in_store(kind):
            store.space.layers[key] = _adapted(kind(*args, **options))
    else:
        _take_name(store.space.layers[key])
    return store.space.layers[key]


def _take_name(layer: Any) -> str:
    """Layers without a name are numbered for each graph, where Keras now counts through the whole process."""
    stem = snake_case(type(layer).__name__)
    if not re.fullmatch(rf"{stem}(_\d+)?", layer.name):
        return str(layer.name)
    return store.space.naming.unique(f"layer names/{stem}").removeprefix("layer names/")


def _is_stock(kind: Any) -> bool:
    return str(kind.__module__).startswith("keras.")


def _adapted(layer: Any) -> Any:
    kind = type(layer)
    name = layer.name = _take_name(layer)

    def call_in_scope(self: Any, *args: Any, **kwargs: Any) -> Any:
        first = next(iter(tf.nest.flatten((args, kwargs))), None)
        if not self.built and getattr(first, "dtype", None) == "float64":
            for each in self._flatten_layers():
                each.dtype_policy = "float64"
        with store.name_scope(name), _weights_in_store(kind):
            return kind.__call__(self, *args, **kwargs)

    members: dict[str, Any] = {"__call__": call_in_scope, "__module__": kind.__module__}
    if kind in _CALLS:
        members["call"] = _CALLS[kind]
    if not _is_stock(kind):
        layer._allow_non_tensor_positional_args = True
        # Keras would run `call` one more time to build the inner layers.
        layer.built = layer.built or kind.build is keras.layers.Layer.build
    if isinstance(layer, keras.layers.Bidirectional):
        for half in (layer.forward_layer, layer.backward_layer):
            half.build = _in_name_scope(half.name, half.build)
    layer.build = _weights_in_store(kind)(layer.build)
    object.__setattr__(layer, "__class__", type(kind.__name__, (kind,), members))
    return layer


def _in_name_scope(name: str, build: Any) -> Any:
    @functools.wraps(build)
    def scoped(*args: Any, **kwargs: Any) -> Any:
        with store.name_scope(name):
            return build(*args, **kwargs)

    return scoped


@contextlib.contextmanager
def _weights_in_store(kind: Any) -> Iterator[None]:
    """Meanwhile every Keras layer adds its weights to the store, and Keras's own leave Python's `random` alone."""
    outer, stream = keras.layers.Layer.add_weight, random.getstate()
    keras.layers.Layer.add_weight = _add_weight
    try:
        yield
    finally:
        keras.layers.Layer.add_weight = outer
        if _is_stock(kind):
            random.setstate(stream)


def _add_weight(
    layer: Any,
    *args: Any,
    name: str | None = None,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    constraint: Any = None,
    **unused: Any,
) -> Any:
    for value in args:
        name, shape = (value, shape) if isinstance(value, str) else (name, value)
    dtype = tf.as_dtype(dtype or layer.variable_dtype)
    initializer = initializer or ("glorot_uniform" if dtype.is_floating else "zeros")
    draw = initial_values.from_initializer(initializer, [int(size) for size in shape or ()], dtype)
    # A frozen layer's weights were still among the graph's trainable variables.
    variable = store.create(
        store.unique_name(name or "Variable"), draw, trainable, None, constraint=keras.constraints.get(constraint)
    )
    weight = Weight.of(variable)
    weight.regularizer = keras.regularizers.get(regularizer)
    layer._tracker.unlock()
    layer._track_variable(weight)
    return weight if _is_stock(type(layer)) else variable


def _drop(layer: Any, inputs: Any, training: Any = False) -> Any:
    return layer_ops.drop(inputs, layer.rate, layer.noise_shape, layer.seed, training)


def _normalize(layer: Any, inputs: Any, training: Any = False, mask: Any = None) -> Any:
    """The moving statistics change only when `layer.updates` are applied. They are not in "update_ops"."""
    names = ("gamma", "beta", "moving_mean", "moving_variance")
    weights = {name: getattr(layer, name).value for name in names if getattr(layer, name) is not None}
    normalize = layer_ops.normalizer_for(inputs, layer.axis)
    outputs, mean, variance = normalize(inputs, layer.axis, weights, layer.epsilon, training)
    vars(layer)["updates"] = moving_statistics(weights, mean, variance, layer.momentum, layer.trainable and training)
    return outputs


_CALLS = {keras.layers.Dropout: _drop, keras.layers.BatchNormalization: _normalize}
