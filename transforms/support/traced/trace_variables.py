"""What TensorFlow 1's reference variables offered, for the resource variables of a record."""

import contextlib
from collections.abc import Callable
from typing import Any

import tensorflow as tf


def initialized_value(variable: tf.Variable) -> tf.Tensor:
    """The variable's value or, while it has none, the one that it is to start from."""
    with tf.init_scope():
        has_value = tf.compat.v1.is_variable_initialized(variable)
        return tf.cond(has_value, variable.read_value, lambda: variable.initial_value)


def after_update(scatter: Callable[..., Any]) -> Callable[..., Any]:
    """A scatter into the result of an update, which it no longer waits for unasked."""

    def waiting(ref: Any, *args: Any, **kwargs: Any) -> Any:
        with tf.control_dependencies([ref]):
            return scatter(ref, *args, **kwargs)

    return waiting


def _in_its_record(variable: Any, method: str, value: Any) -> Any:
    """TensorFlow would make the value a constant of the record that is open, which may be another."""
    with contextlib.nullcontext() if tf.inside_function() else variable.graph.as_default():
        return getattr(tf.compat.v1, method)(variable, value)


def assign(variable: Any, value: Any) -> Any:
    return _in_its_record(variable, "assign", value)


def assign_add(variable: Any, value: Any) -> Any:
    return _in_its_record(variable, "assign_add", value)


def assign_sub(variable: Any, value: Any) -> Any:
    return _in_its_record(variable, "assign_sub", value)


class OwnDenseUpdate:
    """For an optimizer that defines `_apply_dense`, which TensorFlow calls only for reference variables."""

    _apply_dense: Any

    def _resource_apply_dense(self, grad: tf.Tensor, var: tf.Variable) -> Any:
        return self._apply_dense(grad, var)


class OwnSparseUpdate:
    """The same for `_apply_sparse`."""

    _apply_sparse: Any

    def _resource_apply_sparse(self, grad: tf.Tensor, var: tf.Variable, indices: tf.Tensor) -> Any:
        return self._apply_sparse(tf.IndexedSlices(grad, indices, tf.shape(var)), var)
