"""The losses of slim. They take the predictions first, and weights go with the leading axes."""

from typing import Any

import tensorflow as tf

from . import losses

_EACH: dict[str, Any] = {"loss_collection": None, "reduction": losses.Reduction.NONE}


def compute_weighted_loss(losses: Any, weights: Any = 1.0, scope: Any = None) -> Any:
    return _weighted(tf.convert_to_tensor(losses), weights)


def _weighted(values: Any, weights: Any) -> Any:
    weights = tf.cast(weights, tf.float32)
    if weights.shape.rank > 1 and weights.shape.as_list()[-1] in (1, None):
        weights = tf.squeeze(weights, -1)
    for _ in range(values.shape.rank - weights.shape.rank):
        weights = weights[..., None]
    return losses.compute_weighted_loss(values, weights)


def absolute_difference(predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None) -> Any:
    return _weighted(losses.absolute_difference(labels, predictions, **_EACH), weights)


def mean_squared_error(predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None) -> Any:
    return _weighted(losses.mean_squared_error(labels, predictions, **_EACH), weights)


def log_loss(predictions: Any, labels: Any = None, weights: Any = 1.0, epsilon: float = 1e-7, scope: Any = None) -> Any:
    return _weighted(losses.log_loss(labels, predictions, epsilon=epsilon, **_EACH), weights)


def hinge_loss(logits: Any, labels: Any = None, scope: Any = None) -> Any:
    """The loss of each element."""
    return losses.hinge_loss(labels, logits, **_EACH)


def sigmoid_cross_entropy(
    logits: Any, multi_class_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: Any = None
) -> Any:
    return _weighted(losses.sigmoid_cross_entropy(multi_class_labels, logits, 1.0, label_smoothing, **_EACH), weights)


def softmax_cross_entropy(
    logits: Any, onehot_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: Any = None
) -> Any:
    return _weighted(losses.softmax_cross_entropy(onehot_labels, logits, 1.0, label_smoothing, **_EACH), weights)


def sparse_softmax_cross_entropy(logits: Any, labels: Any, weights: Any = 1.0, scope: Any = None) -> Any:
    return _weighted(losses.sparse_softmax_cross_entropy(labels, logits, **_EACH), weights)


def cosine_distance(
    predictions: Any, labels: Any = None, axis: Any = None, weights: Any = 1.0, scope: Any = None, dim: Any = None
) -> Any:
    products = tf.cast(predictions, tf.float32) * tf.cast(labels, tf.float32)
    return _weighted(1 - tf.reduce_sum(products, dim if axis is None else axis), weights)
