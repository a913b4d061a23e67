"""What TensorFlow 1's reference variables offered, for the resource variables of a record."""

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
