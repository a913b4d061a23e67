"""For steps that take or give sparse tensors, and other values that stand for several tensors."""

import collections
from typing import Any

import tensorflow as tf

_SlicesValue = collections.namedtuple("IndexedSlicesValue", ["values", "indices", "dense_shape"])  # type: ignore[name-match]


def _sparse(value: Any) -> Any:
    return [value.indices, value.values, value.dense_shape] if isinstance(value, tf.SparseTensor) else value


def _slices(slices: tf.IndexedSlices) -> list[Any]:
    return [part for part in (slices.values, slices.indices, slices.dense_shape) if part is not None]


# For each kind: how it is fetched, and how it is fed.
_KINDS: dict[type, tuple[Any, Any]] = {
    tf.SparseTensor: (
        lambda x: (_sparse(x), lambda parts: tf.compat.v1.SparseTensorValue(*parts)),
        lambda x, value: zip(_sparse(x), _sparse(value), strict=True),
    ),
    tf.IndexedSlices: (
        lambda x: (_slices(x), lambda parts: _SlicesValue(*[*parts, None][:3])),
        lambda x, value: zip(_slices(x), value, strict=False),
    ),
    tf.RaggedTensor: (
        lambda x: ([x.values, x.row_splits], lambda parts: tf.compat.v1.ragged.RaggedTensorValue(*parts)),
        lambda x, value: [(x.values, value.values), (x.row_splits, value.row_splits)],
    ),
}


def register_composite(
    tensor_type: type, fetch_function: Any, feed_function: Any = None, feed_function_for_partial_run: Any = None
) -> None:
    """Lets a class of the program's own be an output or an input of a step."""
    _KINDS[tensor_type] = fetch_function, feed_function


def converters(value: Any) -> tuple[Any, Any]:
    return next((pair for kind, pair in _KINDS.items() if isinstance(value, kind)), (None, None))
