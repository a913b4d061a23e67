"""The losses and accuracies of TF 1.15's `tf.keras`. Keras 3 aligns ranks, casts and averages in other ways."""

import math
from typing import Any

import tensorflow as tf

from . import keras_backend


def _pair(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    y_pred = tf.convert_to_tensor(y_pred)
    return tf.cast(y_true, y_pred.dtype), y_pred


def mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    return tf.reduce_mean(tf.math.squared_difference(*_pair(y_true, y_pred)), -1)


def mean_absolute_error(y_true: Any, y_pred: Any) -> Any:
    return tf.reduce_mean(tf.abs(tf.subtract(*_pair(y_true, y_pred))), -1)


def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Any:
    wanted, found = _pair(y_true, y_pred)
    return 100 * tf.reduce_mean(tf.abs(wanted - found) / tf.maximum(tf.abs(wanted), keras_backend.epsilon()), -1)


def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Any:
    logarithms = (tf.math.log(tf.maximum(side, keras_backend.epsilon()) + 1) for side in _pair(y_true, y_pred))
    return mean_squared_error(*logarithms)


def _shortfall(y_true: Any, y_pred: Any) -> Any:
    """Labels that are all 0 or 1 stand for -1 and 1."""
    wanted, found = _pair(y_true, y_pred)
    are_bits = tf.reduce_all(tf.equal(wanted, 0) | tf.equal(wanted, 1))
    return tf.maximum(1 - tf.where(are_bits, 2 * wanted - 1, wanted) * found, 0)


def hinge(y_true: Any, y_pred: Any) -> Any:
    return tf.reduce_mean(_shortfall(y_true, y_pred), -1)


def squared_hinge(y_true: Any, y_pred: Any) -> Any:
    return tf.reduce_mean(tf.square(_shortfall(y_true, y_pred)), -1)


def logcosh(y_true: Any, y_pred: Any) -> Any:
    wanted, found = _pair(y_true, y_pred)
    error = found - wanted
    return tf.reduce_mean(error + tf.nn.softplus(-2 * error) - math.log(2), -1)


def poisson(y_true: Any, y_pred: Any) -> Any:
    counts, rates = _pair(y_true, y_pred)
    return tf.reduce_mean(rates - counts * tf.math.log(rates + keras_backend.epsilon()), -1)


def kullback_leibler_divergence(y_true: Any, y_pred: Any) -> Any:
    wanted, found = (tf.clip_by_value(side, keras_backend.epsilon(), 1) for side in _pair(y_true, y_pred))
    return tf.reduce_sum(wanted * tf.math.log(wanted / found), -1)


def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Any:
    """It is 1 for vectors that point the same way, where Keras 3 gives -1."""
    return tf.reduce_sum(tf.math.l2_normalize(y_true, axis) * tf.math.l2_normalize(y_pred, axis), axis)


def _huber(y_true: Any, y_pred: Any, delta: float) -> Any:
    """One value for each element."""
    distance = tf.abs(tf.cast(y_pred, tf.float32) - tf.cast(y_true, tf.float32))
    near = tf.minimum(distance, delta)
    return 0.5 * near * near + delta * (distance - near)


def binary_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0) -> Any:
    wanted, found = _pair(y_true, y_pred)
    wanted = wanted * (1 - label_smoothing) + label_smoothing / 2
    return tf.reduce_mean(keras_backend.binary_crossentropy(wanted, found, from_logits), -1)


def categorical_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0) -> Any:
    wanted, found = _pair(y_true, y_pred)
    if tf.is_tensor(label_smoothing) or label_smoothing:
        # TensorFlow 1.15 counts the classes along axis 1, whatever the rank.
        wanted = wanted * (1 - label_smoothing) + label_smoothing / tf.cast(tf.shape(wanted)[1], wanted.dtype)
    return keras_backend.categorical_crossentropy(wanted, found, from_logits)


def sparse_categorical_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, axis: int = -1) -> Any:
    return keras_backend.sparse_categorical_crossentropy(y_true, y_pred, from_logits, axis)


def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Any:
    return keras_backend.mean(tf.equal(y_true, tf.cast(y_pred > threshold, y_pred.dtype)), -1)


def categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    return tf.cast(tf.equal(tf.argmax(y_true, -1), tf.argmax(y_pred, -1)), tf.float32)


def _as_object(function: Any, reduction: str, *options: Any) -> Any:
    if reduction not in ("auto", "none", "sum", "sum_over_batch_size"):
        raise ValueError(f"Unknown reduction {reduction!r}.")

    def loss(y_true: Any, y_pred: Any) -> Any:
        values = function(y_true, y_pred, *options)
        if reduction == "none":
            return values
        total = tf.reduce_sum(values)
        return total if reduction == "sum" else tf.math.divide_no_nan(total, _count(values))

    return loss


def _count(values: Any) -> Any:
    return tf.cast(tf.size(values), values.dtype)


def MeanSquaredError(reduction: str = "auto", name: str | None = None) -> Any:
    return _as_object(mean_squared_error, reduction)


def MeanAbsoluteError(reduction: str = "auto", name: str | None = None) -> Any:
    return _as_object(mean_absolute_error, reduction)


def KLDivergence(reduction: str = "auto", name: str | None = None) -> Any:
    return _as_object(kullback_leibler_divergence, reduction)


def Huber(delta: float = 1.0, reduction: str = "auto", name: str | None = None) -> Any:
    return _as_object(_huber, reduction, delta)


def BinaryCrossentropy(
    from_logits: bool = False, label_smoothing: Any = 0, reduction: str = "auto", name: str | None = None
) -> Any:
    return _as_object(binary_crossentropy, reduction, from_logits, label_smoothing)


def CategoricalCrossentropy(
    from_logits: bool = False, label_smoothing: Any = 0, reduction: str = "auto", name: str | None = None
) -> Any:
    return _as_object(categorical_crossentropy, reduction, from_logits, label_smoothing)


def SparseCategoricalCrossentropy(from_logits: bool = False, reduction: str = "auto", name: str | None = None) -> Any:
    return _as_object(sparse_categorical_crossentropy, reduction, from_logits)
