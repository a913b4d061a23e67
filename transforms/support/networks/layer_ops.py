"""The arithmetic of the layers, for given weights."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import keras
import tensorflow as tf

from ..state import seeds


def activation_of(activation: Any) -> Any:
    """For a function, the name of one, or None."""
    if activation == "hard_sigmoid":  # Keras 3 changed its slope
        return lambda x: tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)
    return activation if callable(activation) else keras.activations.get(activation)


def choose(flag: Any, if_true: Callable[[], Any], if_false: Callable[[], Any]) -> Any:
    """`tf.cond` for a tensor or a variable, a plain choice for anything else."""
    if tf.is_tensor(flag):
        return tf.cond(tf.cast(flag, tf.bool), if_true, if_false)
    return if_true() if flag else if_false()


def per_axis(sizes: Any, rank: int) -> list[int]:
    found = [int(size) for size in sizes] if isinstance(sizes, Iterable) else [int(sizes)] * rank
    if len(found) != rank:
        raise ValueError(f"Expected one size or {rank}, not {sizes}.")
    return found


def sizes_of(inputs: Any) -> list[Any]:
    """The shape, with tensors only for the sizes that are not known yet."""
    return [tf.shape(inputs)[axis] if size is None else size for axis, size in enumerate(inputs.shape.as_list())]


def in_groups(inputs: Any, axis: int, groups: int) -> Any:
    """Splits an axis in two: the group, and the place in it."""
    shape = sizes_of(inputs)
    return tf.reshape(inputs, [*shape[:axis], groups, shape[axis] // groups, *shape[axis + 1 :]])


def channel_axis(data_format: str | None) -> int:
    return 1 if (data_format or "").startswith(("NC", "channels_first")) else -1


def _layout(inputs: Any, data_format: str | None) -> str:
    space = "DHW"[5 - inputs.shape.rank :]
    return f"NC{space}" if channel_axis(data_format) == 1 else f"N{space}C"


def project(inputs: Any, kernel: Any) -> Any:
    """Multiplies the last axis by a matrix."""
    return tf.matmul(inputs, kernel) if inputs.shape.rank == 2 else tf.tensordot(inputs, kernel, 1)


def add_bias(inputs: Any, bias: Any, data_format: str | None = None) -> Any:
    return tf.nn.bias_add(inputs, bias, "NCHW" if channel_axis(data_format) == 1 else "NHWC")


def convolve(inputs: Any, kernel: Any, strides: Any, padding: str, data_format: str | None, rates: Any) -> Any:
    rank, layout = inputs.shape.rank - 2, _layout(inputs, data_format)
    strides, rates = per_axis(strides, rank), per_axis(rates, rank)
    if padding == "causal":
        past = [rates[0] * (kernel.shape[0] - 1), 0]
        inputs, padding = tf.pad(inputs, [past if axis == "W" else [0, 0] for axis in layout]), "VALID"
    if max(rates) == 1:
        return tf.nn.convolution(inputs, kernel, strides, padding.upper(), layout)

    def undilated(patches: Any, _: int, padding: str) -> Any:
        return tf.nn.convolution(patches, kernel, strides, padding, layout)

    # The CPU has no gradient for some dilated convolutions, but has one for their rearranged form.
    return tf.nn.with_space_to_batch(inputs, rates, padding.upper(), undilated, kernel.shape, data_format=layout)


def convolve_transposed(inputs: Any, kernel: Any, strides: Any, padding: str, data_format: str | None) -> Any:
    layout = _layout(inputs, data_format)
    strides = per_axis(strides, len(layout) - 2)
    shape = sizes_of(inputs)
    shape[layout.index("C")] = kernel.shape[-2]
    for index, stride in enumerate(strides):
        axis = index + (2 if layout.startswith("NC") else 1)
        overhang = max(int(kernel.shape[index]) - stride, 0) if padding.upper() == "VALID" else 0
        shape[axis] = shape[axis] * stride + overhang
    outputs = tf.nn.conv_transpose(inputs, kernel, tf.stack(shape), strides, padding.upper(), layout)
    outputs.set_shape([None if tf.is_tensor(size) else size for size in shape])
    return outputs


def convolve_each_channel(
    inputs: Any, kernel: Any, strides: Any, padding: str, data_format: str | None, rates: Any
) -> Any:
    rank = inputs.shape.rank - 2
    strides, rates = per_axis(strides, rank), per_axis(rates, rank)
    channels_first = channel_axis(data_format) == 1
    if rank == 1:
        height = 2 if channels_first else 1
        image = tf.expand_dims(inputs, height)
        outputs = convolve_each_channel(image, kernel[None], strides * 2, padding, data_format, [1, *rates])
        return tf.squeeze(outputs, height)
    strides = [1, 1, *strides] if channels_first else [1, *strides, 1]
    return tf.nn.depthwise_conv2d(inputs, kernel, strides, padding.upper(), _layout(inputs, data_format), rates)


def pool(function: Any, inputs: Any, sizes: Any, strides: Any, padding: str, data_format: str | None) -> Any:
    inputs = tf.convert_to_tensor(inputs)
    rank = inputs.shape.rank - 2
    sizes, strides = per_axis(sizes, rank), per_axis(sizes if strides is None else strides, rank)
    if channel_axis(data_format) == -1:
        return function(inputs, sizes, strides, padding.upper())
    # Most CPUs have no kernel for channels that come first.
    outputs = function(tf.transpose(inputs, [0, *range(2, rank + 2), 1]), sizes, strides, padding.upper())
    return tf.transpose(outputs, [0, rank + 1, *range(1, rank + 1)])


def flatten(inputs: Any) -> Any:
    inputs = tf.convert_to_tensor(inputs)
    sizes: list[Any] = inputs.shape[1:].as_list() if inputs.shape.rank else [None]
    return tf.reshape(inputs, [tf.shape(inputs)[0], -1] if None in sizes else [-1, math.prod(sizes)])


def drop(inputs: Any, rate: Any, noise_shape: Any, seed: int | None, training: Any) -> Any:
    inputs = tf.convert_to_tensor(inputs)
    if isinstance(noise_shape, list | tuple):
        noise_shape = [tf.shape(inputs)[axis] if size is None else size for axis, size in enumerate(noise_shape)]
    return choose(training, lambda: tf.nn.dropout(inputs, rate, noise_shape, seeds.distinct(seed)), lambda: inputs)


def standardize(inputs: Any, axes: Iterable[int], offset: Any, scale: Any, epsilon: float) -> Any:
    """Gives each slice along `axes` a mean of `offset` and a deviation of `scale`."""
    mean, variance = tf.nn.moments(inputs, list(axes), keepdims=True)
    return tf.nn.batch_normalization(inputs, mean, variance, offset, scale, epsilon)


def normalize_batch(
    inputs: Any,
    axis: Any,
    weights: dict[str, Any],
    epsilon: float,
    training: Any,
    batch_weights: Any = None,
    adjustment: Any = None,
    correction: Any = None,
) -> Any:
    """The outputs, with the mean and the variance that were used. The last three apply only in training.

    `correction` gives a factor and a shift for the batch's mean and variance, and `adjustment` for its shape.
    """
    kept = [each % inputs.shape.rank for each in tf.nest.flatten(axis)]
    reduced = [other for other in range(inputs.shape.rank) if other not in kept]
    shape = [size if other in kept else 1 for other, size in enumerate(inputs.shape.as_list())]

    def normalize(mean: Any, variance: Any, *steps: Any) -> Any:
        parts = (mean, variance, weights.get("beta"), weights.get("gamma"))
        center, spread, shift, factor = (None if part is None else tf.reshape(part, shape) for part in parts)
        for first_factor, first_shift in steps:
            first_shift = first_shift if factor is None else first_shift * factor
            shift = first_shift if shift is None else first_shift + shift
            factor = first_factor if factor is None else first_factor * factor
        outputs = tf.nn.batch_normalization(inputs, center, spread, shift, factor, epsilon)
        return outputs, *(tf.reshape(part, weights["moving_mean"].shape) for part in (mean, variance))

    def of_the_batch() -> Any:
        if batch_weights is None:
            moments = tf.nn.moments(inputs, reduced)
        else:
            moments = tf.nn.weighted_moments(inputs, reduced, tf.reshape(batch_weights, [-1] + [1] * (len(shape) - 1)))
        steps = [adjustment(tf.shape(inputs))] if adjustment else []
        steps += [[tf.reshape(part, shape) for part in correction(*moments)]] if correction else []
        return normalize(*moments, *steps)

    return choose(training, of_the_batch, lambda: normalize(weights["moving_mean"], weights["moving_variance"]))


def normalize_batch_fused(inputs: Any, axis: int, weights: dict[str, Any], epsilon: float, training: Any) -> Any:
    """The same for images or rows. The variance that it returns is n / (n - 1) times as large."""
    if inputs.shape.rank == 2:
        outputs, mean, variance = normalize_batch_fused(inputs[:, None, None], -1, weights, epsilon, training)
        return tf.squeeze(outputs, [1, 2]), mean, variance

    def normalize(is_training: bool) -> Any:
        results = tf.raw_ops.FusedBatchNormV3(
            x=inputs,
            scale=weights["gamma"] if "gamma" in weights else tf.ones(inputs.shape[axis]),
            offset=weights["beta"] if "beta" in weights else tf.zeros(inputs.shape[axis]),
            mean=[] if is_training else weights["moving_mean"],
            variance=[] if is_training else weights["moving_variance"],
            epsilon=max(epsilon, 1.001e-5),
            data_format="NCHW" if axis % 4 == 1 else "NHWC",
            is_training=is_training,
        )
        return tuple(results[:3])

    return choose(training, lambda: normalize(True), lambda: normalize(False))


def normalizer_for(inputs: Any, axis: int) -> Any:
    """The fused form where the layers of TensorFlow 1 took it."""
    fused = inputs.shape.rank == 4 and axis % 4 in (1, 3) and inputs.dtype != tf.float64
    return normalize_batch_fused if fused else normalize_batch
