"""`tf.contrib.nn`."""

from typing import Any

import tensorflow as tf


def alpha_dropout(x: Any, keep_prob: Any, noise_shape: Any = None, seed: int | None = None, name: Any = None) -> Any:
    """Dropped units take the lowest value of SELU, and all are then moved back to the old mean and variance."""
    x, lowest = tf.convert_to_tensor(x), -1.7580993408473766
    draws = tf.random.uniform(tf.shape(x) if noise_shape is None else noise_shape, dtype=x.dtype, seed=seed)
    shift = (1 - keep_prob) * lowest
    return (tf.where(draws >= 1 - keep_prob, x, lowest) - shift) * (keep_prob * (1 + shift * lowest)) ** -0.5


def nth_element(input: Any, n: Any, reverse: bool = False, name: Any = None) -> Any:
    return tf.raw_ops.NthElement(input=input, n=n, reverse=reverse, name=name)
