"""Running metrics in local variables of the weight store.

Each function returns the present value, and an `Update` that counts the batch and results in the new value.
"""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from ..state.updates import Update
from ..state.weight_store import store

Metric = tuple[Any, Update]


class Sums:
    """The variables of one metric, which give its value without a batch."""

    def __init__(self, variables: list[Any], result: Callable[..., Any]) -> None:
        self.variables, self.result = variables, result

    def value(self) -> Any:
        return self.result(*(variable.read_value() for variable in self.variables))


class Counting(Update):
    def __init__(self, sums: Sums, action: Callable[..., Any], *values: Any) -> None:
        super().__init__(action, *values)
        self.sums = sums


def _running(
    default_name: str,
    amounts: dict[str, Any],
    result: Callable[..., Any],
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
    *,
    update_result: Callable[..., Any] | None = None,
) -> Metric:
    scope = store.scope(name, default_name)
    return running(scope, amounts, result, metrics_collections, updates_collections, update_result)


def running(
    scope: Any,
    amounts: dict[str, Any],
    result: Callable[..., Any],
    metrics_collections: Any,
    updates_collections: Any,
    update_result: Callable[..., Any] | None = None,
) -> Metric:
    """Sums each amount in a variable of that name. The metric is `result` of the sums."""
    keys = ["local_variables", "metric_variables"]
    with scope:
        sums = [
            store.new(tf.zeros(amount.shape, amount.dtype), False, keys, name=label)
            for label, amount in amounts.items()
        ]

    def count(*amounts: Any) -> Any:
        return (update_result or result)(
            *(total.assign_add(amount) for total, amount in zip(sums, amounts, strict=True))
        )

    update = Counting(Sums(sums, result), count, *amounts.values())
    value = update.sums.value()
    store.add_to_collections(metrics_collections or (), value)
    store.add_to_collections(updates_collections or (), update)
    return value, update


def _aligned(labels: Any, predictions: Any) -> tuple[Any, Any]:
    """Drops a last axis of size one that only one of them has."""
    labels, predictions = tf.convert_to_tensor(labels), tf.convert_to_tensor(predictions)
    if labels.shape.rank is None or predictions.shape.rank is None:
        return tf.reshape(labels, tf.shape(predictions)), predictions
    if labels.shape.rank == predictions.shape.rank + 1:
        labels = tf.squeeze(labels, -1)
    elif predictions.shape.rank == labels.shape.rank + 1:
        predictions = tf.squeeze(predictions, -1)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def _weights_for(values: Any, weights: Any) -> Any:
    if weights is None:
        return tf.ones_like(values, tf.float32)
    weights = tf.cast(weights, tf.float32)
    if weights.shape.rank and values.shape.rank is not None:
        surplus = weights.shape.rank - values.shape.rank
        weights = tf.squeeze(weights, -1) if surplus == 1 else weights[..., None] if surplus == -1 else weights
    return tf.broadcast_to(weights, tf.shape(values))


def _ratio(total: Any, count: Any) -> Any:
    return tf.math.divide_no_nan(total, tf.maximum(count, 0))


def _sums(values: Any, weights: Any) -> dict[str, Any]:
    values = tf.cast(values, tf.float32)
    weights = _weights_for(values, weights)
    return {"total": tf.reduce_sum(values * weights), "count": tf.reduce_sum(weights)}


def _mean_of(label: str, values: Any, weights: Any, result: Any, *args: Any, **options: Any) -> Metric:
    """A metric whose name is not numbered as a variable scope."""
    options.update(zip(("metrics_collections", "updates_collections", "name"), args, strict=False))
    return _running(label, _sums(values, weights), result, **{**options, "name": options.get("name") or label})


def mean(values: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    return _running("mean", _sums(values, weights), _ratio, *args, **options)


def mean_tensor(values: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    values = tf.cast(values, tf.float32)
    weights = _weights_for(values, weights)
    return _running("mean", {"total_tensor": values * weights, "count_tensor": weights}, _ratio, *args, **options)


def accuracy(labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    labels, predictions = _aligned(labels, predictions)
    correct = tf.equal(predictions if predictions.dtype == labels.dtype else tf.cast(predictions, labels.dtype), labels)
    return _mean_of("accuracy", correct, weights, _ratio, *args, **options)


def mean_absolute_error(labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    errors = tf.abs(tf.subtract(*_aligned(labels, predictions)))
    return _mean_of("mean_absolute_error", errors, weights, _ratio, *args, **options)


def mean_squared_error(labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    errors = tf.math.squared_difference(*_aligned(labels, predictions))
    return _mean_of("mean_squared_error", errors, weights, _ratio, *args, **options)


def root_mean_squared_error(labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    errors = tf.math.squared_difference(*_aligned(labels, predictions))
    return _mean_of("root_mean_squared_error", errors, weights, lambda *sums: tf.sqrt(_ratio(*sums)), *args, **options)


def mean_relative_error(
    labels: Any, predictions: Any, normalizer: Any, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    errors = tf.math.divide_no_nan(*_aligned(tf.abs(tf.subtract(*_aligned(labels, predictions))), normalizer))
    return _mean_of("mean_relative_error", errors, weights, _ratio, *args, **options)


def mean_cosine_distance(
    labels: Any, predictions: Any, dim: int, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    """For vectors of length one."""
    cosines = tf.reduce_sum(tf.multiply(*_aligned(labels, predictions)), dim, keepdims=True)
    return _mean_of("mean_cosine_distance", cosines, weights, lambda *sums: 1 - _ratio(*sums), *args, **options)


def percentage_below(values: Any, threshold: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    return _mean_of("percentage_below_threshold", tf.less(values, threshold), weights, _ratio, *args, **options)


def _outcomes(labels: Any, predictions: Any, weights: Any, thresholds: Sequence[float] | None = None) -> dict[str, Any]:
    """The weight of each of the four outcomes: one for each threshold, or one for predictions that are not zero."""
    labels, predictions = _aligned(tf.cast(labels, tf.bool), tf.cast(predictions, tf.float32))
    weights, labels = tf.reshape(_weights_for(predictions, weights), [-1]), tf.reshape(labels, [-1])
    if thresholds is None:
        chosen = tf.not_equal(tf.reshape(predictions, [-1]), 0)
    else:
        inside = tf.reduce_all((predictions >= 0) & (predictions <= 1))
        with tf.control_dependencies([tf.debugging.Assert(inside, ["predictions must be in [0, 1]"])]):
            chosen = tf.reshape(predictions, [1, -1]) > tf.constant(thresholds, tf.float32)[:, None]
    cases = {
        "true_positives": labels & chosen,
        "false_negatives": labels & ~chosen,
        "true_negatives": ~labels & ~chosen,
        "false_positives": ~labels & chosen,
    }
    return {outcome: tf.reduce_sum(tf.cast(found, tf.float32) * weights, -1) for outcome, found in cases.items()}


def _count(outcome: str, labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any) -> Metric:
    return _running(outcome, {"count": _outcomes(labels, predictions, weights)[outcome]}, tf.identity, *args, **options)


def true_positives(*args: Any, **options: Any) -> Metric:
    return _count("true_positives", *args, **options)


def true_negatives(*args: Any, **options: Any) -> Metric:
    return _count("true_negatives", *args, **options)


def false_positives(*args: Any, **options: Any) -> Metric:
    return _count("false_positives", *args, **options)


def false_negatives(*args: Any, **options: Any) -> Metric:
    return _count("false_negatives", *args, **options)


def _counts(
    outcome: str, labels: Any, predictions: Any, thresholds: Any, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    amounts = {outcome: _outcomes(labels, predictions, weights, thresholds)[outcome]}
    return _running(outcome, amounts, tf.identity, *args, **options)


def true_positives_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _counts("true_positives", *args, **options)


def true_negatives_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _counts("true_negatives", *args, **options)


def false_positives_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _counts("false_positives", *args, **options)


def false_negatives_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _counts("false_negatives", *args, **options)


def _share(
    label: str, miss: str, labels: Any, predictions: Any, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    outcomes = _outcomes(labels, predictions, weights)
    amounts = {f"{outcome}/count": outcomes[outcome] for outcome in ("true_positives", miss)}
    return _running(label, amounts, lambda hits, misses: _ratio(hits, hits + misses), *args, **options)


def precision(*args: Any, **options: Any) -> Metric:
    """Every prediction that is not zero counts as positive."""
    return _share("precision", "false_positives", *args, **options)


def recall(*args: Any, **options: Any) -> Metric:
    """Every prediction that is not zero counts as positive."""
    return _share("recall", "false_negatives", *args, **options)


def _shares(
    label: str,
    miss: str,
    labels: Any,
    predictions: Any,
    thresholds: Any,
    weights: Any = None,
    *args: Any,
    **options: Any,
) -> Metric:
    outcomes = _outcomes(labels, predictions, weights, thresholds)
    amounts = {outcome: outcomes[outcome] for outcome in ("true_positives", miss)}
    return _running(label, amounts, lambda hits, misses: hits / (1e-7 + hits + misses), *args, **options)


def precision_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _shares("precision_at_thresholds", "false_positives", *args, **options)


def recall_at_thresholds(*args: Any, **options: Any) -> Metric:
    return _shares("recall_at_thresholds", "false_negatives", *args, **options)


def auc(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    curve: str = "ROC",
    name: str | None = None,
    summation_method: str = "trapezoidal",
    thresholds: Sequence[float] | None = None,
) -> Metric:
    heights = {"minoring": tf.minimum, "majoring": tf.maximum}
    if curve not in ("ROC", "PR") or summation_method not in (*heights, "trapezoidal", "careful_interpolation"):
        raise ValueError(f"Unknown curve {curve!r} or summation method {summation_method!r}.")
    if thresholds is None:
        thresholds = [step / (num_thresholds - 1) for step in range(1, num_thresholds - 1)]

    def area(hits: Any, misses: Any, rejections: Any, alarms: Any) -> Any:
        if (curve, summation_method) == ("PR", "careful_interpolation"):
            return _interpolated_area(hits, misses, alarms)
        found = (hits + 1e-6) / (hits + misses + 1e-6)
        if curve == "ROC":
            x, y = alarms / (alarms + rejections + 1e-6), found
        else:
            x, y = found, (hits + 1e-6) / (hits + alarms + 1e-6)
        height = heights.get(summation_method, lambda left, right: (left + right) / 2)
        return tf.reduce_sum((x[:-1] - x[1:]) * height(y[:-1], y[1:]))

    outcomes = _outcomes(labels, predictions, weights, [-1e-7, *sorted(thresholds), 1 + 1e-7])
    if curve == "PR":  # TensorFlow 1 had the variable, but never counted in it
        outcomes["true_negatives"] *= 0
    return _running("auc", outcomes, area, metrics_collections, updates_collections, name)


def _interpolated_area(hits: Any, misses: Any, alarms: Any) -> Any:
    """The area under precision over recall, if hits are linear in the number of positives between thresholds."""
    positives, gained = hits + alarms, hits[:-1] - hits[1:]
    more, fewer = positives[:-1], positives[1:]
    slope = _ratio(gained, more - fewer)
    growth = tf.math.log(tf.where((more > 0) & (fewer > 0), _ratio(more, fewer), 1.0))
    return tf.reduce_sum(_ratio(slope * (gained + (hits[1:] - slope * fewer) * growth), hits[1:] + misses[1:]))


def _at_rate(
    label: str,
    last: float,
    result: Any,
    labels: Any,
    predictions: Any,
    weights: Any,
    count: int,
    *args: Any,
    **options: Any,
) -> Metric:
    """`result` gets the sensitivity and the specificity at each threshold."""

    def rates(hits: Any, misses: Any, rejections: Any, alarms: Any) -> Any:
        return result(hits / (hits + misses + 1e-7), rejections / (rejections + alarms + 1e-7))

    thresholds = [-1e-7, *(step / (count - 1) for step in range(1, count - 1)), last]
    return _running(label, _outcomes(labels, predictions, weights, thresholds), rates, *args, **options)


def sensitivity_at_specificity(
    labels: Any,
    predictions: Any,
    specificity: float,
    weights: Any = None,
    num_thresholds: int = 200,
    *args: Any,
    **options: Any,
) -> Metric:
    def at_first_nearest(sensitivities: Any, specificities: Any) -> Any:
        return sensitivities[tf.argmin(tf.abs(specificities - specificity))]

    given = (labels, predictions, weights, num_thresholds, *args)
    return _at_rate("sensitivity_at_specificity", 1 + 1e-7, at_first_nearest, *given, **options)


def specificity_at_sensitivity(
    labels: Any,
    predictions: Any,
    sensitivity: float,
    weights: Any = None,
    num_thresholds: int = 200,
    *args: Any,
    **options: Any,
) -> Metric:
    def at_last_nearest(sensitivities: Any, specificities: Any) -> Any:
        return specificities[::-1][tf.argmin(tf.abs(sensitivities - sensitivity)[::-1])]

    given = (labels, predictions, weights, num_thresholds, *args)
    return _at_rate("specificity_at_sensitivity", 1 - 1e-7, at_last_nearest, *given, **options)


def _confusion(labels: Any, predictions: Any, classes: int, weights: Any) -> Any:
    labels, predictions = (tf.reshape(tf.cast(values, tf.int64), [-1]) for values in (labels, predictions))
    weights = None if weights is None else tf.reshape(weights, [-1])
    return tf.reshape(tf.math.confusion_matrix(labels, predictions, classes, weights, tf.float64), [classes, classes])


def mean_iou(
    labels: Any, predictions: Any, num_classes: int, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    """The update results in the confusion matrix."""

    def overlap(matrix: Any) -> Any:
        matrix = tf.cast(matrix, tf.float32)
        shared = tf.linalg.diag_part(matrix)
        union = tf.reduce_sum(matrix, 0) + tf.reduce_sum(matrix, 1) - shared
        return _ratio(tf.reduce_sum(_ratio(shared, union)), tf.math.count_nonzero(union, dtype=tf.float32))

    amounts = {"total_confusion_matrix": _confusion(labels, predictions, num_classes, weights)}
    return _running("mean_iou", amounts, overlap, *args, update_result=tf.identity, **options)


def mean_per_class_accuracy(
    labels: Any, predictions: Any, num_classes: int, weights: Any = None, *args: Any, **options: Any
) -> Metric:
    """The update results in the accuracy of each class."""

    def each(seen: Any, correct: Any) -> Any:
        return _ratio(correct, seen)

    matrix = tf.cast(_confusion(labels, predictions, num_classes, weights), tf.float32)
    amounts = {"total": tf.reduce_sum(matrix, 1), "count": tf.linalg.diag_part(matrix)}
    return _running(
        "mean_accuracy", amounts, lambda *sums: tf.reduce_mean(each(*sums)), *args, update_result=each, **options
    )


def streaming_accuracy(predictions: Any, labels: Any, *args: Any, **options: Any) -> Metric:
    return accuracy(labels, predictions, *args, **options)


def streaming_precision(predictions: Any, labels: Any, *args: Any, **options: Any) -> Metric:
    return precision(labels, predictions, *args, **options)


def streaming_recall(predictions: Any, labels: Any, *args: Any, **options: Any) -> Metric:
    return recall(labels, predictions, *args, **options)


def streaming_auc(predictions: Any, labels: Any, *args: Any, **options: Any) -> Metric:
    return auc(labels, predictions, *args, **options)


def streaming_mean_squared_error(predictions: Any, labels: Any, *args: Any, **options: Any) -> Metric:
    return mean_squared_error(labels, predictions, *args, **options)


def batch_accuracy(predictions: Any, labels: Any, weights: Any = None, name: str | None = None) -> Any:
    """The accuracy of one batch. It keeps no state."""
    correct = tf.cast(tf.equal(predictions, labels), tf.float32)
    if weights is None:
        return tf.reduce_mean(correct)
    return tf.reduce_sum(correct * weights) / tf.reduce_sum(tf.ones_like(correct) * weights)
