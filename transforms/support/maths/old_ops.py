"""Functions that TensorFlow still has, with the results that they gave in TF 1.15."""

import os
from typing import Any

import numpy as np
import tensorflow as tf


def cholesky(input: Any, name: str | None = None) -> Any:
    """Raises for a matrix that is not positive definite, where TensorFlow now gives NaN."""
    factor = tf.linalg.cholesky(input, name)
    failed = tf.reduce_any(tf.math.is_nan(tf.math.real(tf.linalg.diag_part(factor))))
    with tf.control_dependencies([tf.Assert(~failed, ["Cholesky decomposition was not successful."])]):
        return tf.identity(factor)


def conv2d_transpose(
    value: Any = None,
    filter: Any = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    name: str | None = None,
    input: Any = None,
    filters: Any = None,
    dilations: Any = None,
) -> Any:
    """Knows its batch size from `output_shape`. TensorFlow now takes it from the input, which may leave it open."""
    value, filter = input if value is None else value, filters if filter is None else filter
    result = tf.nn.conv2d_transpose(value, filter, output_shape, strides, padding, data_format, dilations, name)
    return _with_batch(result, output_shape)


def atrous_conv2d_transpose(
    value: Any, filters: Any, output_shape: Any, rate: int, padding: str, name: str | None = None
) -> Any:
    return _with_batch(tf.nn.atrous_conv2d_transpose(value, filters, output_shape, rate, padding, name), output_shape)


def _with_batch(result: Any, shape: Any) -> Any:
    batch = tf.get_static_value(shape[0])
    if batch is not None and batch >= 0 and result.shape[0] is None:
        result.set_shape([int(batch), None, None, None])
    return result


def linspace(start: Any, stop: Any, num: Any, name: str | None = None) -> Any:
    """No gradient reaches the ends."""
    return tf.stop_gradient(tf.linspace(start, stop, num), name)


def non_max_suppression(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = float("-inf"),
    name: str | None = None,
) -> Any:
    """Also drops a box whose overlap is exactly the threshold."""
    just_below = tf.math.nextafter(tf.cast(iou_threshold, tf.float32), 0.0)
    return tf.image.non_max_suppression(boxes, scores, max_output_size, just_below, score_threshold, name)


def per_image_standardization(image: Any) -> Any:
    """Keeps the type. Integers stand for the range from 0 to 1, and are cut off at its ends."""
    image = tf.convert_to_tensor(image)
    standard = tf.image.per_image_standardization(tf.image.convert_image_dtype(image, tf.float32))
    return tf.image.convert_image_dtype(standard, image.dtype, saturate=True)


def sizes(shape: Any) -> Any:
    """A shape could have 10.0 or "10" for 10."""
    if isinstance(shape, list | tuple):
        return list(map(sizes, shape))
    is_whole = isinstance(shape, float | np.floating) and shape == int(shape)
    return int(shape) if is_whole or isinstance(shape, str) else shape


def in_a_folder(path: Any) -> Any:
    """The path of a checkpoint to restore. If its folder is missing, the error was this one and not a ValueError."""
    if path is not None and not tf.io.gfile.isdir(folder := os.path.dirname(os.fsdecode(path)) or "."):
        raise tf.errors.NotFoundError(None, None, f"{folder}; No such file or directory")
    return path
