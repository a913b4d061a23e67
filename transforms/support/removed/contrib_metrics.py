"""`tf.contrib.metrics`. Unlike those of `tf.metrics`, they take the predictions first."""

from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..scores.metrics import batch_accuracy


def _predictions_first(metric: Callable[..., Any]) -> Callable[..., Any]:
    return lambda predictions, labels, *args, **options: metric(labels, predictions, *args, **options)


accuracy = batch_accuracy
streaming_mean = v1.metrics.mean
streaming_mean_tensor = v1.metrics.mean_tensor
streaming_percentage_less = v1.metrics.percentage_below
streaming_accuracy = _predictions_first(v1.metrics.accuracy)
streaming_auc = _predictions_first(v1.metrics.auc)
streaming_false_negatives = _predictions_first(v1.metrics.false_negatives)
streaming_false_negatives_at_thresholds = _predictions_first(v1.metrics.false_negatives_at_thresholds)
streaming_false_positives = _predictions_first(v1.metrics.false_positives)
streaming_false_positives_at_thresholds = _predictions_first(v1.metrics.false_positives_at_thresholds)
streaming_mean_absolute_error = _predictions_first(v1.metrics.mean_absolute_error)
streaming_mean_cosine_distance = _predictions_first(v1.metrics.mean_cosine_distance)
streaming_mean_iou = _predictions_first(v1.metrics.mean_iou)
streaming_mean_relative_error = _predictions_first(v1.metrics.mean_relative_error)
streaming_mean_squared_error = _predictions_first(v1.metrics.mean_squared_error)
streaming_precision = _predictions_first(v1.metrics.precision)
streaming_precision_at_thresholds = _predictions_first(v1.metrics.precision_at_thresholds)
streaming_recall = _predictions_first(v1.metrics.recall)
streaming_recall_at_thresholds = _predictions_first(v1.metrics.recall_at_thresholds)
streaming_root_mean_squared_error = _predictions_first(v1.metrics.root_mean_squared_error)
streaming_sensitivity_at_specificity = _predictions_first(v1.metrics.sensitivity_at_specificity)
streaming_specificity_at_sensitivity = _predictions_first(v1.metrics.specificity_at_sensitivity)
streaming_true_negatives = _predictions_first(v1.metrics.true_negatives)
streaming_true_negatives_at_thresholds = _predictions_first(v1.metrics.true_negatives_at_thresholds)
streaming_true_positives = _predictions_first(v1.metrics.true_positives)
streaming_true_positives_at_thresholds = _predictions_first(v1.metrics.true_positives_at_thresholds)
streaming_sparse_average_precision_at_k = _predictions_first(v1.metrics.average_precision_at_k)
streaming_sparse_precision_at_k = _predictions_first(v1.metrics.precision_at_k)
streaming_sparse_recall_at_k = _predictions_first(v1.metrics.recall_at_k)


def confusion_matrix(
    labels: Any, predictions: Any, num_classes: Any = None, dtype: Any = tf.int32, name: Any = None, weights: Any = None
) -> Any:
    return v1.confusion_matrix(labels, predictions, num_classes, dtype, name, weights)


def aggregate_metrics(*value_update_tuples: Any) -> tuple[list[Any], list[Any]]:
    return [pair[0] for pair in value_update_tuples], [pair[1] for pair in value_update_tuples]


def aggregate_metric_map(names_to_tuples: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    values, updates = ({name: pair[side] for name, pair in names_to_tuples.items()} for side in (0, 1))
    return values, updates


def streaming_recall_at_k(
    predictions: Any,
    labels: Any,
    k: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: Any = None,
) -> Any:
    hits = tf.cast(v1.nn.in_top_k(predictions, labels, k), tf.float32)
    return v1.metrics.mean(hits, weights, metrics_collections, updates_collections, name or f"recall_at_{k}")


def _local(name: str, start: Any, **options: Any) -> Any:
    keys = [v1.GraphKeys.LOCAL_VARIABLES, v1.GraphKeys.METRIC_VARIABLES]
    return v1.Variable(start, trainable=False, collections=keys, name=name, use_resource=True, **options)


def _collected(value: Any, update: Any, metrics_collections: Any, updates_collections: Any) -> tuple[Any, Any]:
    v1.add_to_collections(metrics_collections or (), value)
    v1.add_to_collections(updates_collections or (), update)
    return value, update


def _of_sums(amounts: Any, result: Callable[[Any], Any], *collections: Any) -> tuple[Any, Any]:
    sums = _local("sums", tf.zeros(amounts.shape, amounts.dtype))
    value, update = (tf.cast(result(found), tf.float32) for found in (sums.read_value(), sums.assign_add(amounts)))
    return _collected(value, update, *collections)


def count(
    values: Any, weights: Any = None, metrics_collections: Any = None, updates_collections: Any = None, name: Any = None
) -> tuple[Any, Any]:
    with v1.variable_scope(name, "count"):
        each = tf.ones_like(values, tf.float32) * tf.cast(1 if weights is None else weights, tf.float32)
        return _of_sums(tf.reduce_sum(each), tf.identity, metrics_collections, updates_collections)


def _moments(predictions: Any, labels: Any, weights: Any) -> Any:
    """The weighted sums of the products of any two of 1, a prediction and its label."""
    each = tf.ones_like(labels, tf.float64) * tf.cast(1 if weights is None else weights, tf.float64)
    each, *pair = (tf.reshape(tf.cast(part, tf.float64), [-1]) for part in (each, predictions, labels))
    terms = tf.stack([tf.ones_like(each), *pair])
    return tf.matmul(terms * each, terms, transpose_b=True)


def _covariances(sums: Any) -> Any:
    return (sums[1:, 1:] - sums[1:, :1] * sums[:1, 1:] / sums[0, 0]) / (sums[0, 0] - 1)


def streaming_covariance(
    predictions: Any,
    labels: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: Any = None,
) -> tuple[Any, Any]:
    with v1.variable_scope(name, "covariance"):
        amounts = _moments(predictions, labels, weights)
        return _of_sums(amounts, lambda sums: _covariances(sums)[0, 1], metrics_collections, updates_collections)


def streaming_pearson_correlation(
    predictions: Any,
    labels: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: Any = None,
) -> tuple[Any, Any]:
    def correlation(sums: Any) -> Any:
        found = _covariances(sums)
        return found[0, 1] / tf.sqrt(found[0, 0] * found[1, 1])

    with v1.variable_scope(name, "pearson_r"):
        return _of_sums(_moments(predictions, labels, weights), correlation, metrics_collections, updates_collections)


def streaming_concat(
    values: Any,
    axis: int = 0,
    max_size: int | None = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: Any = None,
) -> tuple[Any, Any]:
    """All the batches so far. The update results in their size along `axis`."""
    with v1.variable_scope(name, "streaming_concat"):
        sizes, axis = values.shape.as_list(), axis % values.shape.rank
        before, after = sizes[:axis], sizes[axis + 1 :]
        seen = _local("array", tf.zeros([*before, 0, *after], values.dtype), shape=[*before, None, *after])
        joined = tf.concat([seen, values], axis)[(*[slice(None)] * axis, slice(max_size))]
        update = tf.shape(seen.assign(joined))[axis]
        return _collected(seen.read_value(), update, metrics_collections, updates_collections)
