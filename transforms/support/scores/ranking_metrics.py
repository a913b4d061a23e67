"""Running metrics of the `k` best classes. An example has one label, or a dense or sparse set of them."""

from typing import Any

import tensorflow as tf

from ..state.weight_store import store
from .metrics import Metric, running


def _label_sets(labels: Any, chosen: Any) -> Any:
    """The labels with a last axis for each example's set."""
    if isinstance(labels, tf.SparseTensor):
        is_flat = labels.shape.rank == chosen.shape.rank - 1
        return tf.cast(tf.sparse.expand_dims(labels) if is_flat else labels, tf.int64)
    labels = tf.cast(labels, tf.int64)
    return labels[..., None] if labels.shape.rank == chosen.shape.rank - 1 else labels


def _size(sets: Any) -> Any:
    return tf.cast(tf.sets.size(sets), tf.float64)


def _total(values: Any, weights: Any) -> Any:
    return tf.reduce_sum(values if weights is None else values * tf.cast(weights, tf.float64))


def _share(
    kind: str,
    labels: Any,
    predictions_idx: Any,
    k: int | None = None,
    class_id: int | None = None,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    chosen = tf.cast(predictions_idx, tf.int64)
    labels = _label_sets(labels, chosen)
    if class_id is not None:
        only = tf.ones_like(chosen[..., :1]) * class_id
        chosen, labels = tf.sets.intersection(only, chosen), tf.sets.intersection(only, labels)
    suffix = f"_at_{'k' if k is None else k}" + ("" if class_id is None else f"_class{class_id}")
    miss = "false_positive" if kind == "precision" else "false_negative"
    amounts = {
        f"true_positive{suffix}": _total(_size(tf.sets.intersection(chosen, labels)), weights),
        miss + suffix: _total(_size(tf.sets.difference(chosen, labels, aminusb=kind == "precision")), weights),
    }
    scope = store.name_scope(name or kind + suffix)
    return running(
        scope, amounts, lambda hits, misses: hits / (hits + misses), metrics_collections, updates_collections
    )


def precision_at_top_k(*args: Any, **options: Any) -> Metric:
    return _share("precision", *args, **options)


def recall_at_top_k(*args: Any, **options: Any) -> Metric:
    return _share("recall", *args, **options)


def precision_at_k(labels: Any, predictions: Any, k: int, *args: Any, **options: Any) -> Metric:
    return _share("precision", labels, tf.math.top_k(predictions, k).indices, k, *args, **options)


def recall_at_k(labels: Any, predictions: Any, k: int, *args: Any, **options: Any) -> Metric:
    return _share("recall", labels, tf.math.top_k(predictions, k).indices, k, *args, **options)


def average_precision_at_k(
    labels: Any,
    predictions: Any,
    k: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    chosen = tf.cast(tf.math.top_k(predictions, k).indices, tf.int64)
    labels, classes = _label_sets(labels, chosen), tf.shape(predictions, tf.int64)[-1]
    if isinstance(labels, tf.SparseTensor):
        relevant = _size(labels.with_values(tf.where(labels.values < classes, labels.values, -1)))
        labels = tf.sparse.to_dense(labels, -1)
    else:
        relevant = tf.math.count_nonzero((labels >= 0) & (labels < classes), -1, dtype=tf.float64)
    hits = tf.cast(tf.reduce_any(chosen[..., None] == labels[..., None, :], -1), tf.float64)
    precisions = tf.cumsum(hits, -1) / tf.range(1, k + 1, dtype=tf.float64)
    averages = tf.reduce_sum(precisions * hits, -1) / tf.minimum(relevant, k)
    amounts = {"max_1": _total(tf.ones_like(averages), weights), "total": _total(averages, weights)}

    def mean(count: Any, total: Any) -> Any:
        return tf.math.divide_no_nan(total, count)

    scope = store.name_scope(name or f"average_precision_at_{k}")
    return running(scope, amounts, mean, metrics_collections, updates_collections)
