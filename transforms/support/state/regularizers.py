"""Penalties on weights. L2 is half the sum of squares, where Keras takes the whole sum."""

from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf

from .variables import active_store, required_store

Regularizer = Callable[[Any], Any]


def _scaled(scale: Any, size_of: Regularizer) -> Regularizer:
    def penalty(weights: Any) -> Any:
        if not tf.is_tensor(scale) and scale == 0:
            return None
        weights = tf.convert_to_tensor(weights)
        return tf.convert_to_tensor(scale, weights.dtype) * size_of(weights)

    return penalty


def l1_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
    return _scaled(scale, lambda weights: tf.reduce_sum(tf.abs(weights)))


def l2_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
    return _scaled(scale, tf.nn.l2_loss)


def l1_l2_regularizer(scale_l1: Any = 1.0, scale_l2: Any = 1.0, scope: str | None = None) -> Regularizer | None:
    return sum_regularizer([l1_regularizer(scale_l1), l2_regularizer(scale_l2)])


def sum_regularizer(regularizer_list: Iterable[Regularizer | None], scope: str | None = None) -> Regularizer | None:
    regularizers = [regularizer for regularizer in regularizer_list if regularizer is not None]

    def total(weights: Any) -> Any:
        penalties = [penalty for regularizer in regularizers if (penalty := regularizer(weights)) is not None]
        return tf.add_n(penalties) if penalties else None

    return total if regularizers else None


def no_regularizer(_: Any) -> None:
    """Keeps a variable out of its scope's regularizer."""
    pass


def apply_regularization(regularizer: Regularizer, weights_list: Any = None) -> Any:
    """The summed penalty, which also joins the regularization losses."""
    weights_list = weights_list or required_store("Regularizing without a list of weights").collection("weights")
    if not weights_list:
        raise ValueError("There are no weights to regularize.")
    total = tf.add_n([0.0 if penalty is None else penalty for penalty in map(regularizer, weights_list)])
    if (store := active_store()) is not None:
        store.collect(["regularization_losses"], total)
    return total
