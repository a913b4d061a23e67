"""Turns what TF 1.15's Keras layers were given into what makes Keras 3's compute the same."""

import inspect
from typing import Any

import keras
import tensorflow as tf

from . import keras_backend

_ACTIVATIONS = {"hard_sigmoid": keras_backend.hard_sigmoid, "softmax": keras_backend.softmax_activation}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "LSTM": {"recurrent_activation": "hard_sigmoid", "use_cudnn": False},
    "GRU": {"recurrent_activation": "hard_sigmoid", "reset_after": False, "use_cudnn": False},
    **{f"AveragePooling{rank}D": {"pool_size": 2} for rank in (1, 2, 3)},
}
_COUNTS = ("units", "filters", "input_dim", "output_dim")
# They only chose a kernel, or described the input.
_IDLE = ("fused", "implementation", "input_length", "input_shape", "batch_input_shape")


def activation(identifier: Any) -> Any:
    """For a function, the name of one, or None."""
    return identifier if callable(identifier) else _ACTIVATIONS.get(identifier) or keras.activations.get(identifier)


def translated(kind: Any, args: Any, options: dict[str, Any]) -> dict[str, Any]:
    """All arguments of a stock layer, by keyword."""
    named = dict(zip(inspect.signature(kind).parameters, args, strict=False))
    given = {**_DEFAULTS.get(kind.__name__, {}), **named, **options}
    if kind is keras.layers.LeakyReLU and "alpha" in given:
        given["negative_slope"] = given.pop("alpha")
    if kind is not keras.layers.Embedding:
        given.pop("input_dim", None)
    for key, value in given.items():
        if key in _COUNTS:
            given[key] = int(value)
        elif key.endswith("activation"):
            given[key] = activation(value)
        elif key == "dtype" and value is not None:
            given[key] = tf.as_dtype(value).name
    return {key: value for key, value in given.items() if key not in _IDLE}


def declared_input(kind: Any, options: dict[str, Any]) -> Any:
    """The spec of the input that a layer was told to expect, or None. An embedding always expects one."""
    shape = options.get("input_shape")
    if shape is None and kind is keras.layers.Embedding:
        shape = tf.nest.flatten(options.get("input_length"))
    elif shape is None and "input_dim" in options:
        is_recurrent = issubclass(kind, keras.layers.RNN)
        shape = [*([options.get("input_length")] if is_recurrent else ()), options["input_dim"]]
    whole = options.get("batch_input_shape") or (None if shape is None else [None, *shape])
    return None if whole is None else tf.TensorSpec(whole, options.get("dtype") or tf.float32)
