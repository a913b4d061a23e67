"""Converts between the values that host code works with and those that steps take and return."""

import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf


def to_numpy(values: Any) -> Any:
    """The same structure, with arrays in place of its tensors and variables."""
    return tf.nest.map_structure(_host_value, _untracked(values))


def _untracked(values: Any) -> Any:
    """A model keeps its lists and dictionaries in classes of its own, which are not for pickling."""
    kind = type(values)
    if kind in (list, dict) or kind.__module__.startswith(("keras.", "tensorflow.")):
        if isinstance(values, list):
            return list(map(_untracked, values))
        if isinstance(values, dict):
            return {key: _untracked(part) for key, part in values.items()}
    return values


def _host_value(value: Any) -> Any:
    if isinstance(value, tf.SparseTensor):
        return SparseValue(value.indices.numpy(), value.values.numpy(), value.dense_shape.numpy())
    if isinstance(value, tf.IndexedSlices):
        return SlicesValue(*to_numpy((value.values, value.indices, value.dense_shape)))
    return value.numpy() if hasattr(value, "numpy") else value


class SparseValue(NamedTuple):
    indices: Any
    values: Any
    dense_shape: Any


class SlicesValue(NamedTuple):
    values: Any
    indices: Any
    dense_shape: Any


def spec_of(values: Any) -> Any:
    """The specs of a structure of tensors."""
    return tf.nest.map_structure(lambda value: tf.TensorSpec(value.shape, value.dtype), values)


def like(model: Any, values: Any) -> Any:
    """The values as tensors, in the structure and types of `model`."""
    if isinstance(model, list | tuple):
        parts = [like(part, value) for part, value in zip(model, values, strict=True)]
        return type(model)(*parts) if hasattr(model, "_fields") else type(model)(parts)
    if isinstance(model, dict):
        return {key: like(part, values[key]) for key, part in model.items()}
    if isinstance(model, tf.SparseTensorSpec):
        return values if isinstance(values, tf.SparseTensor) else sparse(values, model.dtype)
    if isinstance(values, np.ndarray) or not tf.is_tensor(values):
        array = np.asarray(values, model.dtype.as_numpy_dtype)
        return tf.constant(array, tf.string) if array.dtype == object else tf.constant(array)  # naming a type is slow
    return tf.convert_to_tensor(values)


def static_shape(shape: Any) -> Any:
    """A shape that may have been given as a constant tensor, or with sizes such as 4.0 and "4"."""
    if isinstance(shape, list | tuple):
        return [int(size) if isinstance(size, str | float | np.floating) else size for size in shape]
    return shape.numpy().tolist() if tf.is_tensor(shape) else shape


def sparse(value: Any, dtype: Any) -> Any:
    """A sparse tensor from (indices, values, shape)."""
    indices, values, shape = (value.indices, value.values, value.dense_shape) if hasattr(value, "indices") else value
    values = np.asarray(values, tf.as_dtype(dtype).as_numpy_dtype)
    return tf.SparseTensor(np.asarray(indices, np.int64), values, np.asarray(shape, np.int64))


def arguments(step: Any, feed: Mapping[str, Any] | None) -> dict[str, Any]:
    """The entries of a feed that a step takes, by the names of its parameters."""
    parameters = inspect.signature(step.python_function).parameters
    return {name: value for name, value in (feed or {}).items() if name in parameters}


def with_members(step: Any, feed: Mapping[Any, Any]) -> dict[str, Any]:
    """The same for a feed that gives a list of inputs, or a state, member by member: each under its `id`."""
    found = arguments(step, feed)
    parameters = inspect.signature(step.python_function).parameters.values()
    for spec, parameter in zip(step.input_signature, parameters, strict=True):
        if parameter.default is not parameter.empty:
            whole = tf.nest.map_structure(lambda member: feed.get(id(member), member), parameter.default)
            found.setdefault(parameter.name, whole)
        elif isinstance(spec, list):
            found[parameter.name] = [feed[id(member)] for member in spec]
    return found
