"""The initializers and regularizers of TF 1.15's `tf.keras` whose arguments or defaults are their own."""

from typing import Any

import keras
import tensorflow as tf

from ..state import initializers


class RandomNormal(initializers.RandomNormal):
    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: int | None = None, dtype: Any = tf.float32) -> None:
        super().__init__(mean, stddev, seed, dtype)


class TruncatedNormal(initializers.TruncatedNormal):
    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: int | None = None, dtype: Any = tf.float32) -> None:
        super().__init__(mean, stddev, seed, dtype)


class RandomUniform(initializers.RandomUniform):
    def __init__(
        self, minval: Any = -0.05, maxval: Any = 0.05, seed: int | None = None, dtype: Any = tf.float32
    ) -> None:
        super().__init__(minval, maxval, seed, dtype)


class L1L2(keras.regularizers.Regularizer):
    def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
        self.l1, self.l2 = float(l1), float(l2)

    def __call__(self, x: Any) -> Any:
        sizes = ((self.l1, tf.abs), (self.l2, tf.square))
        penalties = [factor * tf.reduce_sum(size(x)) for factor, size in sizes if factor]
        return tf.add_n(penalties) if penalties else tf.constant(0.0)

    def get_config(self) -> dict[str, float]:
        return {"l1": self.l1, "l2": self.l2}


def l1(l: float = 0.01) -> L1L2:  # noqa: E741 (callers pass it by this name)
    return L1L2(l1=l)


def l2(l: float = 0.01) -> L1L2:  # noqa: E741
    return L1L2(l2=l)


def l1_l2(l1: float = 0.01, l2: float = 0.01) -> L1L2:
    return L1L2(l1, l2)
