"""Initializers with TensorFlow 1's defaults. Unlike those of Keras, one object draws new values for each variable."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf


class Initializer(keras.initializers.Initializer):
    seed: int | None = None
    dtype: Any = tf.float32

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        sizes = shape if tf.is_tensor(shape) else [size if tf.is_tensor(size) else int(size) for size in shape]
        dtype = tf.as_dtype(dtype or self.dtype)
        if self.seed is not None and tf.executing_eagerly():
            # A seed starts its stream afresh only in a new function.
            return tf.function(lambda: self.draw(sizes, dtype), autograph=False)()
        return self.draw(sizes, dtype)

    def draw(self, shape: list[int], dtype: Any) -> Any:
        raise NotImplementedError

    def get_config(self) -> dict[str, Any]:
        return {**vars(self), "dtype": tf.as_dtype(self.dtype).name}


class Constant(Initializer):
    """Reshapes the values to fit, and repeats the last one if there are too few."""

    def __init__(self, value: Any = 0, dtype: Any = tf.float32, verify_shape: bool = False) -> None:
        self.value, self.dtype, self.verify_shape = value, dtype, verify_shape

    def draw(self, shape: list[int], dtype: Any) -> Any:
        values = np.asarray(self.value, dtype.as_numpy_dtype)
        if self.verify_shape and list(values.shape) != shape:
            raise TypeError(f"Expected values of shape {shape}, not {values.shape}.")
        if values.size == 1:
            return tf.fill(shape, tf.constant(values.reshape(()), dtype))
        missing = math.prod(shape) - values.size
        if missing < 0:
            raise ValueError(f"{values.size} values do not fit the shape {shape}.")
        return tf.constant(np.pad(values.ravel(), (0, missing), "edge").reshape(shape), dtype)


class RandomUniform(Initializer):
    def __init__(self, minval: Any = 0, maxval: Any = None, seed: int | None = None, dtype: Any = tf.float32) -> None:
        self.minval, self.maxval, self.seed, self.dtype = minval, maxval, seed, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        return tf.random.uniform(shape, self.minval, self.maxval, dtype, self.seed)


class RandomNormal(Initializer):
    def __init__(self, mean: Any = 0.0, stddev: Any = 1.0, seed: int | None = None, dtype: Any = tf.float32) -> None:
        self.mean, self.stddev, self.seed, self.dtype = mean, stddev, seed, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        return tf.random.normal(shape, self.mean, self.stddev, dtype, self.seed)


class TruncatedNormal(Initializer):
    def __init__(self, mean: Any = 0.0, stddev: Any = 1.0, seed: int | None = None, dtype: Any = tf.float32) -> None:
        self.mean, self.stddev, self.seed, self.dtype = mean, stddev, seed, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        return tf.random.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)


class VarianceScaling(Initializer):
    """Values with a variance of `scale` over the number of inputs, of outputs, or their mean."""

    TRUNCATED_STDDEV = 0.87962566103423978  # of a standard normal cut at 2

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        dtype: Any = tf.float32,
    ) -> None:
        self.scale, self.mode, self.distribution, self.seed, self.dtype = scale, mode, distribution.lower(), seed, dtype
        if mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError(f"Unknown mode {mode!r}.")
        if self.distribution not in ("uniform", "normal", "truncated_normal", "untruncated_normal"):
            raise ValueError(f"Unknown distribution {distribution!r}.")

    def draw(self, shape: list[int], dtype: Any) -> Any:
        window = math.prod(shape[:-2])
        fan_in, fan_out = (window * size for size in (shape[-2:] if len(shape) > 1 else 2 * (shape or [1])))
        fan = {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[self.mode]
        variance = self.scale / max(1.0, fan)
        if self.distribution == "uniform":
            limit = math.sqrt(3 * variance)
            return tf.random.uniform(shape, -limit, limit, dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return tf.random.normal(shape, 0.0, math.sqrt(variance), dtype, self.seed)
        return tf.random.truncated_normal(shape, 0.0, math.sqrt(variance) / self.TRUNCATED_STDDEV, dtype, self.seed)


class GlorotUniform(VarianceScaling):
    def __init__(self, seed: int | None = None, dtype: Any = tf.float32) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)

    def get_config(self) -> dict[str, Any]:
        return {"seed": self.seed}


class GlorotNormal(VarianceScaling):
    def __init__(self, seed: int | None = None, dtype: Any = tf.float32) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)

    def get_config(self) -> dict[str, Any]:
        return {"seed": self.seed}


class UniformUnitScaling(Initializer):
    def __init__(self, factor: float = 1.0, seed: int | None = None, dtype: Any = tf.float32) -> None:
        self.factor, self.seed, self.dtype = factor, seed, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        limit = self.factor * math.sqrt(3 / max(1, math.prod(shape[:-1])))
        return tf.random.uniform(shape, -limit, limit, dtype, self.seed)


class Orthogonal(Initializer):
    def __init__(self, gain: float = 1.0, seed: int | None = None, dtype: Any = tf.float32) -> None:
        self.gain, self.seed, self.dtype = gain, seed, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        if len(shape) < 2:
            raise ValueError(f"An orthogonal matrix needs two dimensions, not the shape {shape}.")
        rows, columns = math.prod(shape[:-1]), shape[-1]
        tall = tf.random.normal([max(rows, columns), min(rows, columns)], dtype=dtype, seed=self.seed)
        basis, triangle = tf.linalg.qr(tall)
        basis *= tf.sign(tf.linalg.diag_part(triangle))
        return self.gain * tf.reshape(tf.transpose(basis) if rows < columns else basis, shape)


class Identity(Initializer):
    def __init__(self, gain: float = 1.0, dtype: Any = tf.float32) -> None:
        self.gain, self.dtype = gain, dtype

    def draw(self, shape: list[int], dtype: Any) -> Any:
        rows, columns = shape
        return self.gain * tf.eye(rows, columns, dtype=dtype)


def from_keras(initializer: Any) -> Any:
    """The like of a random Keras initializer, which would repeat its values. Anything else comes back as it is."""
    stock = keras.initializers
    if type(initializer).__module__.startswith("keras."):
        for theirs, ours in (
            (stock.VarianceScaling, VarianceScaling),
            (stock.RandomUniform, RandomUniform),
            (stock.RandomNormal, RandomNormal),
            (stock.TruncatedNormal, TruncatedNormal),
            (stock.Orthogonal, Orthogonal),
        ):
            if isinstance(initializer, theirs):
                config = theirs.get_config(initializer)
                return ours(**{key: value for key, value in config.items() if value is not None})
    return initializer


def he_normal(seed: int | None = None) -> Initializer:
    return VarianceScaling(2.0, "fan_in", "truncated_normal", seed)


def he_uniform(seed: int | None = None) -> Initializer:
    return VarianceScaling(2.0, "fan_in", "uniform", seed)


def lecun_normal(seed: int | None = None) -> Initializer:
    return VarianceScaling(1.0, "fan_in", "truncated_normal", seed)


def lecun_uniform(seed: int | None = None) -> Initializer:
    return VarianceScaling(1.0, "fan_in", "uniform", seed)


def variance_scaling_initializer(
    factor: float = 2.0, mode: str = "FAN_IN", uniform: bool = False, seed: int | None = None, dtype: Any = tf.float32
) -> Initializer:
    """The version from `contrib.layers`, which makes up for truncation with a rounded 1.3."""
    if uniform:
        return VarianceScaling(factor, mode.lower(), "uniform", seed, dtype)
    scale = factor * 1.3 * VarianceScaling.TRUNCATED_STDDEV**2
    return VarianceScaling(scale, mode.lower(), "truncated_normal", seed, dtype)


def xavier_initializer(uniform: bool = True, seed: int | None = None, dtype: Any = tf.float32) -> Initializer:
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)
