"""Weighted losses. By default the sum is divided by the number of elements whose weight is not zero."""

from typing import Any

import tensorflow as tf

from ..state.variables import active_store, required_store


class Reduction:
    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_DEFAULT = Reduction.SUM_BY_NONZERO_WEIGHTS


def compute_weighted_loss(
    losses: Any, weights: Any = 1.0, scope: Any = None, loss_collection: Any = "losses", reduction: str = _DEFAULT
) -> Any:
    """Weights and reduces in float32, whatever the type of the losses."""
    losses = tf.convert_to_tensor(losses)
    values = tf.cast(losses, tf.float32)
    unweighted = isinstance(weights, int | float) and weights == 1
    if not unweighted:
        weights = tf.broadcast_to(tf.cast(weights, tf.float32), tf.shape(values))
        values *= weights
    if reduction == Reduction.NONE:
        loss = values
    elif reduction == Reduction.SUM:
        loss = tf.reduce_sum(values)
    elif reduction in (Reduction.MEAN, Reduction.SUM_OVER_BATCH_SIZE, Reduction.SUM_BY_NONZERO_WEIGHTS):
        if unweighted or reduction == Reduction.SUM_OVER_BATCH_SIZE:
            count = tf.size(values)
        else:
            count = tf.reduce_sum(weights) if reduction == Reduction.MEAN else tf.math.count_nonzero(weights)
        loss = tf.math.divide_no_nan(tf.reduce_sum(values), tf.cast(count, tf.float32))
    else:
        raise ValueError(f"Unknown reduction {reduction!r}.")
    loss = tf.cast(loss, losses.dtype)
    add_loss(loss, loss_collection)
    return loss


def add_loss(loss: Any, loss_collection: Any = "losses") -> None:
    if loss_collection and (store := active_store()) is not None:
        store.collect([loss_collection], loss)


def _floats(labels: Any, predictions: Any, dtype: Any = tf.float32) -> tuple[Any, Any]:
    labels, predictions = tf.cast(labels, dtype), tf.cast(predictions, dtype)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def absolute_difference(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    labels, predictions = _floats(labels, predictions)
    return compute_weighted_loss(tf.abs(predictions - labels), weights, scope, loss_collection, reduction)


def mean_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    labels, predictions = _floats(labels, predictions)
    losses = tf.math.squared_difference(predictions, labels)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def cosine_distance(
    labels: Any,
    predictions: Any,
    axis: int | None = None,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
    dim: int | None = None,
) -> Any:
    """For vectors of length one."""
    if (axis is None) == (dim is None):
        raise ValueError("Give the `axis` along which the vectors lie.")
    labels, predictions = _floats(labels, predictions)
    losses = 1 - tf.reduce_sum(predictions * labels, dim if axis is None else axis, keepdims=True)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def hinge_loss(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    labels, logits = _floats(labels, logits)
    return compute_weighted_loss(tf.nn.relu(1 - (2 * labels - 1) * logits), weights, scope, loss_collection, reduction)


def huber_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    delta: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    labels, predictions = _floats(labels, predictions)
    error = tf.abs(predictions - labels)
    near = tf.minimum(error, delta)
    losses = 0.5 * (near * near) + (error - near) * delta
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def log_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    epsilon: float = 1e-7,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    labels, predictions = _floats(labels, predictions)
    losses = -labels * tf.math.log(predictions + epsilon) - (1 - labels) * tf.math.log(1 - predictions + epsilon)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def mean_pairwise_squared_error(
    labels: Any, predictions: Any, weights: Any = 1.0, scope: Any = None, loss_collection: Any = "losses"
) -> Any:
    """Compares the differences between the elements of each example, not the elements."""
    labels, predictions = _floats(labels, predictions)
    weights, errors = tf.cast(weights, tf.float32), predictions - labels

    def per_example(values: Any) -> Any:
        return tf.reduce_sum(values, tf.range(1, tf.rank(errors)), keepdims=True)

    count = per_example(tf.broadcast_to(tf.cast(tf.not_equal(weights, 0), tf.float32), tf.shape(errors)))
    squares = tf.math.divide_no_nan(per_example(tf.square(errors)), tf.maximum(count - 1, 0))
    offset = tf.math.divide_no_nan(tf.square(per_example(errors)), count * (count - 1))
    return compute_weighted_loss(2 * (squares - offset) * weights, 1.0, scope, loss_collection, Reduction.SUM)


def sigmoid_cross_entropy(
    multi_class_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    logits = tf.convert_to_tensor(logits)
    labels, logits = _floats(multi_class_labels, logits, logits.dtype)
    if label_smoothing > 0:
        labels = labels * (1 - label_smoothing) + 0.5 * label_smoothing
    losses = tf.nn.sigmoid_cross_entropy_with_logits(labels, logits)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def softmax_cross_entropy(
    onehot_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    logits = tf.convert_to_tensor(logits)
    labels, logits = _floats(onehot_labels, logits, logits.dtype)
    if label_smoothing > 0:
        labels = labels * (1 - label_smoothing) + label_smoothing / tf.cast(tf.shape(labels)[-1], logits.dtype)
    losses = tf.nn.softmax_cross_entropy_with_logits(tf.stop_gradient(labels), logits)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def sparse_softmax_cross_entropy(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = "losses",
    reduction: str = _DEFAULT,
) -> Any:
    """Labels and weights may have a last axis of size one."""
    logits = tf.convert_to_tensor(logits)
    labels = _without_last_axis(labels, logits)
    if not isinstance(weights, int | float):
        weights = _without_last_axis(weights, logits)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def _without_last_axis(values: Any, logits: Any) -> Any:
    values = tf.convert_to_tensor(values)
    if values.shape.rank is None or logits.shape.rank is None:
        return tf.reshape(values, tf.shape(values)[: tf.rank(logits) - 1])
    return tf.squeeze(values, -1) if values.shape.rank == logits.shape.rank else values


def get_losses(scope: str | None = None, loss_collection: str = "losses") -> Any:
    return required_store("Gathering losses").collection(loss_collection, scope)


def get_regularization_losses(scope: str | None = None) -> Any:
    return get_losses(scope, "regularization_losses")


def get_regularization_loss(scope: str | None = None, name: Any = None) -> Any:
    losses = get_regularization_losses(scope)
    return tf.add_n(losses) if losses else tf.constant(0.0)


def get_total_loss(add_regularization_losses: bool = True, name: Any = None, scope: str | None = None) -> Any:
    return tf.add_n(get_losses(scope) + (get_regularization_losses(scope) if add_regularization_losses else []))
