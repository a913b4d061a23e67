"""Converts between the values that host code works with and those that steps take and return."""

import inspect
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

_numbers = itertools.count()


def to_numpy(values: Any) -> Any:
    """The same structure, with arrays in place of its tensors and variables."""
    return tf.nest.map_structure(_host_value, values)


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


def key_spec(shape: Any, dtype: Any) -> Any:
    """A spec that can be a key in a feed, since its name sets it apart from others of its shape and type."""
    return tf.TensorSpec(static_shape(shape), dtype, name=f"input_{next(_numbers)}")


def spec_of(values: Any) -> Any:
    """The specs of a structure of tensors."""
    return tf.nest.map_structure(lambda value: tf.TensorSpec(value.shape, value.dtype), values)


def like(model: Any, values: Any) -> Any:
    """The values as tensors, in the structure and types of `model`."""
    if values is None:
        return None
    if isinstance(model, list | tuple):
        parts = [like(part, value) for part, value in zip(model, values, strict=True)]
        return type(model)(*parts) if hasattr(model, "_fields") else type(model)(parts)
    if isinstance(model, dict):
        return {key: like(part, values[key]) for key, part in model.items()}
    if isinstance(model, tf.SparseTensorSpec):
        return values if isinstance(values, tf.SparseTensor) else sparse(values, model.dtype)
    if isinstance(values, np.ndarray) or not tf.is_tensor(values):
        return tf.constant(np.asarray(values, model.dtype.as_numpy_dtype), model.dtype)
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


def arguments(step: Any, feed: Mapping[Any, Any] | None) -> dict[str, Any]:
    """The entries of a feed that a step takes, converted for its signature.

    A key is a parameter's name, its spec, a spec or an index in its list, or the `ref()` of a tensor in its default.
    """
    found, feed = {}, feed or {}
    listed = inspect.signature(step.python_function).parameters.values()
    parameters = [p for p in listed if p.name != "self" and p.kind is not p.KEYWORD_ONLY]
    for parameter, spec in zip(parameters, step.input_signature or (), strict=True):
        if spec is None:
            continue
        if parameter.name in feed:
            found[parameter.name] = like(spec, feed[parameter.name])
        elif any(part in feed for part in tf.nest.flatten(spec)):
            found[parameter.name] = _members(spec, [feed.get(part) for part in tf.nest.flatten(spec)])
        elif isinstance(spec, list | tuple) and any((parameter.name, index) in feed for index in range(len(spec))):
            found[parameter.name] = _members(spec, [feed.get((parameter.name, index)) for index in range(len(spec))])
        elif any(tf.is_tensor(part) and part.ref() in feed for part in tf.nest.flatten(parameter.default)):
            given = tf.nest.map_structure(lambda part: feed.get(part.ref(), part), parameter.default)
            found[parameter.name] = like(spec, given)
    return found


def _members(specs: Any, values: list[Any]) -> Any:
    """A run could leave out the members that its fetches did not need. They get NaN, so that a use of one shows."""
    pairs = list(zip(tf.nest.flatten(specs), values, strict=True))
    tensors = [like(spec, value) for spec, value in pairs]
    sample = next(tensor for tensor in tensors if tensor is not None)
    for index, spec in ((index, spec) for index, (spec, value) in enumerate(pairs) if value is None):
        shape = sample.shape if spec.shape.is_compatible_with(sample.shape) else [size or 1 for size in spec.shape]
        tensors[index] = tf.zeros(shape, spec.dtype) * np.nan if spec.dtype.is_floating else tf.zeros(shape, spec.dtype)
    return tf.nest.pack_sequence_as(specs, tensors)


def overlay(computed: Any, fed: Any) -> Any:
    """Has the fed value, if there is one, and passes gradients on to what it stands in for."""
    return computed if fed is None else fed + (computed - tf.stop_gradient(computed))


def with_values(values: Mapping[Any, Any], compute: Callable[[], Any]) -> Any:
    """The result of `compute()` while the variables hold these values. They then get their own back."""
    own = {variable: variable.numpy() for variable in values}
    try:
        for variable, value in values.items():
            variable.assign(like(variable, value))
        return compute()
    finally:
        for variable, value in own.items():
            variable.assign(value)


def select(results: Mapping[str, Any] | None, names: Any) -> Any:
    """The named results of a step, in the structure of the names. A name with no result gives None."""
    return tf.nest.map_structure(lambda name: to_numpy((results or {}).get(name)), names)
