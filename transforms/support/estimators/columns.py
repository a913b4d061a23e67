"""Computes with the descriptions from `tf.feature_column`, which TensorFlow 2 still has, but no layer for."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import tensorflow as tf

from ..networks.base_layer import Layer
from ..state.weight_store import store

Features = Mapping[str, Any]


def input_layer(features: Features, columns: Iterable[Any]) -> Any:
    """The columns side by side, in the order of their names."""
    with store.scope("input_layer"):
        return tf.concat([dense_values(features, column) for column in _by_name(columns)], 1)


def linear_model(features: Features, columns: Iterable[Any], units: int, sparse_combiner: str) -> Any:
    terms = []
    with store.scope("linear_model"):
        for column in _by_name(columns):
            name = f"{column.name}/weights"
            if _kind(column) in ("Numeric", "Indicator", "Embedding"):
                values = dense_values(features, column)
                terms.append(tf.matmul(values, _weights(name, [values.shape[1], units])))
            else:
                table = _weights(name, [column.num_buckets, units])
                terms.append(tf.nn.safe_embedding_lookup_sparse(table, _ids(features, column), None, sparse_combiner))
        return tf.nn.bias_add(tf.add_n(terms), _weights("bias_weights", [units]))


def dense_values(features: Features, column: Any) -> Any:
    """One row of floats for each example."""
    kind = _kind(column)
    if kind == "Numeric":
        return _rows(numbers(features, column), math.prod(column.shape))
    if kind == "Bucketized":
        return _rows(tf.one_hot(_buckets(features, column), len(column.boundaries) + 1), column.num_buckets)
    if kind not in ("Indicator", "Embedding"):
        raise ValueError(f"The column {column.name} needs an `indicator_column` or `embedding_column` around it.")
    ids, count = _ids(features, column.categorical_column), column.categorical_column.num_buckets
    if kind == "Indicator":
        return _rows(tf.reduce_sum(tf.one_hot(tf.sparse.to_dense(ids, -1), count), 1), count)
    shape = [count, column.dimension]
    table = _weights(f"{column.name}/embedding_weights", shape, column.initializer, column.trainable)
    found = tf.nn.safe_embedding_lookup_sparse(table, ids, None, column.combiner, max_norm=column.max_norm)
    return _rows(found, column.dimension)


def _weights(name: str, shape: list[int], initializer: Any = tf.zeros_initializer, trainable: bool = True) -> Any:
    return Layer(trainable, _scope=store.current_scope()).add_weight(name, shape, initializer=initializer)


def _kind(column: Any) -> str:
    return type(column).__name__.removesuffix("Column").removesuffix("Categorical")


def _by_name(columns: Iterable[Any]) -> list[Any]:
    ordered = sorted(columns, key=lambda column: column.name)
    if not ordered or len({column.name for column in ordered}) < len(ordered):
        raise ValueError("A model needs feature columns, each with a name of its own.")
    return ordered


def _rows(values: Any, width: int) -> Any:
    return tf.reshape(values, [tf.shape(values)[0], width])


def _feature(features: Features, key: str) -> Any:
    """A vector is taken for one value in each row."""
    value = features[key]
    if isinstance(value, tf.SparseTensor):
        return tf.sparse.expand_dims(value) if value.shape.rank == 1 else value
    value = tf.convert_to_tensor(value)
    if value.shape.rank is None:
        return tf.cond(tf.rank(value) == 1, lambda: tf.expand_dims(value, -1), lambda: value)
    return value[:, None] if value.shape.rank == 1 else value


def numbers(features: Features, column: Any) -> Any:
    values = _feature(features, column.key)
    return tf.cast(column.normalizer_fn(values) if column.normalizer_fn else values, tf.float32)


def _buckets(features: Features, column: Any) -> Any:
    values = numbers(features, column.source_column)
    return tf.cast(tf.raw_ops.Bucketize(input=values, boundaries=list(column.boundaries)), tf.int64)


def _present(values: Any) -> Any:
    """A sparse matrix. In a dense feature, -1 and the empty string stand for a missing value."""
    if isinstance(values, tf.SparseTensor):
        return values if values.shape.rank == 2 else tf.sparse.reshape(values, [values.dense_shape[0], -1])
    values = tf.reshape(values, [tf.shape(values)[0], -1])
    places = tf.where(tf.not_equal(values, "" if values.dtype == tf.string else tf.cast(-1, values.dtype)))
    return tf.SparseTensor(places, tf.gather_nd(values, places), tf.shape(values, tf.int64))


def _ids(features: Features, column: Any) -> Any:
    """The categories of each example."""
    kind = _kind(column)
    if kind == "Bucketized":
        width = column.source_column.shape[0]
        starts = tf.range(width, dtype=tf.int64) * (len(column.boundaries) + 1)
        return _present(_rows(_buckets(features, column), width) + starts)
    if kind == "Crossed":
        parts = [_feature(features, key) if isinstance(key, str) else _ids(features, key) for key in _crossed(column)]
        return tf.sparse.cross_hashed(parts, column.hash_bucket_size, column.hash_key)
    if kind not in _CODES:
        raise NotImplementedError(f"{type(column).__name__} is not supported.")
    given = _present(_feature(features, column.key))
    values = given.values if given.dtype == tf.string else tf.cast(given.values, tf.int64)
    return given.with_values(_CODES[kind](column, values))


def _crossed(column: Any) -> list[Any]:
    return [leaf for key in column.keys for leaf in (_crossed(key) if _kind(key) == "Crossed" else [key])]


def _hash(values: Any, count: int) -> Any:
    return tf.strings.to_hash_bucket_fast(values if values.dtype == tf.string else tf.as_string(values), count)


def _position(column: Any, values: Any) -> Any:
    matches = tf.equal(values[:, None], tf.constant(list(column.vocabulary_list), values.dtype))
    unknown = tf.constant(column.default_value, tf.int64)
    if column.num_oov_buckets:
        unknown = len(column.vocabulary_list) + _hash(values, column.num_oov_buckets)
    return tf.where(tf.reduce_any(matches, 1), tf.argmax(matches, 1), unknown)


def _itself(column: Any, values: Any) -> Any:
    fits = (values >= 0) & (values < column.num_buckets)
    if column.default_value is not None:
        return tf.where(fits, values, tf.constant(column.default_value, tf.int64))
    with tf.control_dependencies([tf.Assert(tf.reduce_all(fits), [f"{column.key} is out of range:", values])]):
        return tf.identity(values)


_CODES = {
    "Hashed": lambda column, values: _hash(values, column.hash_bucket_size),
    "VocabularyList": _position,
    "Identity": _itself,
}
