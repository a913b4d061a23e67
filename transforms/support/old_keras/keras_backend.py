"""The tensor functions of TF 1.15's `tf.keras.backend` and `tf.keras.activations`. They cast nothing unasked."""

import builtins
from typing import Any

import tensorflow as tf


def epsilon() -> float:
    return 1e-7


def floatx() -> str:
    return "float32"


def int_shape(x: Any) -> Any:
    return None if x.shape.rank is None else tuple(x.shape.as_list())


def ndim(x: Any) -> Any:
    return x.shape.rank


def _countable(x: Any) -> Any:
    return tf.cast(x, tf.float32) if x.dtype == tf.bool else x


def sum(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_sum(x, axis, keepdims)


def prod(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_prod(x, axis, keepdims)


def max(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_max(x, axis, keepdims)


def min(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_min(x, axis, keepdims)


def mean(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_mean(_countable(x), axis, keepdims)


def var(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.math.reduce_variance(_countable(x), axis, keepdims)


def std(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.sqrt(var(x, axis, keepdims))


def argmax(x: Any, axis: int = -1) -> Any:
    return tf.argmax(x, axis)


def argmin(x: Any, axis: int = -1) -> Any:
    return tf.argmin(x, axis)


def sqrt(x: Any) -> Any:
    """Zero for a negative number."""
    return tf.sqrt(tf.clip_by_value(x, 0.0, float("inf")))


def pow(x: Any, a: Any) -> Any:
    return tf.pow(x, a)


def clip(x: Any, min_value: Any, max_value: Any) -> Any:
    low = float("-inf") if min_value is None else min_value
    high = float("inf") if max_value is None else max_value
    are_numbers = isinstance(low, int | float) and isinstance(high, int | float)
    return tf.clip_by_value(x, low, builtins.max(low, high) if are_numbers else high)


def l2_normalize(x: Any, axis: Any = None) -> Any:
    return tf.math.l2_normalize(x, axis)


def expand_dims(x: Any, axis: int = -1) -> Any:
    return tf.expand_dims(x, axis)


def squeeze(x: Any, axis: int) -> Any:
    return tf.squeeze(x, [axis])


def reshape(x: Any, shape: Any) -> Any:
    return tf.reshape(x, shape)


def flatten(x: Any) -> Any:
    return tf.reshape(x, [-1])


def transpose(x: Any) -> Any:
    return tf.transpose(x)


def permute_dimensions(x: Any, pattern: Any) -> Any:
    return tf.transpose(x, pattern)


def concatenate(tensors: Any, axis: int = -1) -> Any:
    return tf.concat(list(tensors), axis)


def stack(x: Any, axis: int = 0) -> Any:
    return tf.stack(x, axis)


def dot(x: Any, y: Any) -> Any:
    """Sums over the last axis of `x` and the last but one of `y`."""
    x, y = tf.convert_to_tensor(x), tf.convert_to_tensor(y)
    if (x.shape.rank or 2) <= 2 and (y.shape.rank or 2) <= 2:
        return tf.matmul(x, y)
    return tf.tensordot(x, y, [[x.shape.rank - 1], [y.shape.rank - 2]])


def batch_dot(x: Any, y: Any, axes: Any = None) -> Any:
    """A matrix product for each example. `axes` says only whether to transpose either side first."""
    ranks = x.shape.rank, y.shape.rank
    first, second = (axes, axes) if isinstance(axes, int) else axes or (ranks[0] - 1, ranks[1] - 2)
    rank = builtins.max(ranks)
    x, y = (item[(..., *[None] * (rank - item.shape.rank))] for item in (x, y))
    if rank == 2:
        product = tf.reduce_sum((x if first == second else tf.transpose(x)) * y, first if first == second else second)
    else:
        product = tf.matmul(x, y, transpose_a=first != rank - 1, transpose_b=second == rank - 1)
    if added := abs(ranks[0] - ranks[1]):
        start = ranks[0] + ranks[1] - 3 if ranks[0] > ranks[1] else ranks[0] - 1
        product = tf.squeeze(product, list(range(start, start + added)))
    return product[:, None] if product.shape.rank == 1 else product


def linear(x: Any) -> Any:
    return x


def relu(x: Any, alpha: float = 0.0, max_value: Any = None, threshold: float = 0) -> Any:
    if max_value is None and not threshold:
        return tf.nn.leaky_relu(x, alpha) if alpha else tf.nn.relu(x)
    above = x * tf.cast(x > threshold, x.dtype) if threshold else tf.nn.relu(x)
    if max_value is not None:
        above = tf.nn.relu6(x) if max_value == 6 and not threshold else tf.clip_by_value(above, 0.0, max_value)
    return above - alpha * tf.nn.relu(threshold - x) if alpha else above


def elu(x: Any, alpha: float = 1.0) -> Any:
    unit = tf.nn.elu(x)
    return unit if alpha == 1 else tf.where(x > 0, unit, alpha * unit)


def hard_sigmoid(x: Any) -> Any:
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


def softmax(x: Any, axis: int = -1) -> Any:
    return tf.nn.softmax(x, axis)


def softmax_activation(x: Any, axis: int = -1) -> Any:
    """A matrix is always normalized by rows. A cross-entropy finds the logits of a matrix only."""
    if x.shape.rank == 2:
        return tf.nn.softmax(x)
    weights = tf.exp(x - tf.reduce_max(x, axis, keepdims=True))
    return weights / tf.reduce_sum(weights, axis, keepdims=True)


def _logits_behind(output: Any, op_type: str) -> Any:
    """What went into the op that made these probabilities, if it is of this type. Then nothing needs clipping."""
    return output.op.inputs[0] if tf.is_symbolic_tensor(output) and output.op.type == op_type else None


def _short_of_certain(probabilities: Any) -> Any:
    margin = tf.constant(epsilon(), probabilities.dtype)
    return tf.clip_by_value(probabilities, margin, 1 - margin)


def binary_crossentropy(target: Any, output: Any, from_logits: bool = False) -> Any:
    logits = output if from_logits else _logits_behind(output, "Sigmoid")
    if logits is not None:
        return tf.nn.sigmoid_cross_entropy_with_logits(target, logits)
    chance = _short_of_certain(output)
    return -(target * tf.math.log(chance + epsilon()) + (1 - target) * tf.math.log(1 - chance + epsilon()))


def categorical_crossentropy(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> Any:
    logits = output if from_logits else _logits_behind(output, "Softmax")
    if logits is not None:
        return tf.nn.softmax_cross_entropy_with_logits(target, logits, axis)
    chances = _short_of_certain(output / tf.reduce_sum(output, axis, keepdims=True))
    return -tf.reduce_sum(target * tf.math.log(chances), axis)


def sparse_categorical_crossentropy(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> Any:
    logits = output if from_logits else _logits_behind(output, "Softmax")
    logits = tf.math.log(_short_of_certain(output)) if logits is None else tf.convert_to_tensor(logits)
    if axis != -1:
        logits = tf.experimental.numpy.moveaxis(logits, axis, -1)
    labels = tf.reshape(tf.cast(target, tf.int64), tf.shape(logits)[:-1])
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)
