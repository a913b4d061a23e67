"""TensorFlow 1 ops whose nearest TensorFlow 2 function gives another result for some inputs."""

from typing import Any

import tensorflow as tf


def div(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides floats, and floor-divides integers."""
    x = tf.convert_to_tensor(x)
    return (tf.math.floordiv if x.dtype.is_integer else tf.divide)(x, tf.convert_to_tensor(y, x.dtype), name=name)


def where(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Any:
    """Like `tf.where`, but a vector of conditions picks whole rows."""
    if x is None and y is None:
        return tf.where(condition, name=name)
    return tf.raw_ops.Select(condition=condition, x=x, y=y, name=name)


def batch_gather(params: Any, indices: Any, name: str | None = None) -> Any:
    indices = tf.convert_to_tensor(indices)
    return tf.gather(params, indices, batch_dims=indices.shape.rank - 1, name=name)


def setdiff1d(x: Any, y: Any, index_dtype: Any = tf.int32, name: str | None = None) -> Any:
    return tf.raw_ops.ListDiff(x=x, y=y, out_idx=index_dtype, name=name)


def sparse_to_dense(
    sparse_indices: Any,
    output_shape: Any,
    sparse_values: Any,
    default_value: Any = 0,
    validate_indices: bool = True,
    name: str | None = None,
) -> Any:
    values = tf.convert_to_tensor(sparse_values)
    return tf.raw_ops.SparseToDense(
        sparse_indices=sparse_indices,
        output_shape=output_shape,
        sparse_values=values,
        default_value=tf.convert_to_tensor(default_value, values.dtype),
        validate_indices=validate_indices,
        name=name,
    )


def string_split(
    source: Any,
    sep: Any = None,
    skip_empty: bool = True,
    delimiter: Any = None,
    result_type: str = "SparseTensor",
    name: str | None = None,
) -> Any:
    """Splits at each of the separator's characters, where `tf.strings.split` looks for the whole separator."""
    characters = next(choice for choice in (sep, delimiter, " ") if choice is not None)
    pieces = tf.SparseTensor(*tf.raw_ops.StringSplit(input=source, delimiter=characters, skip_empty=skip_empty))
    return tf.RaggedTensor.from_sparse(pieces) if result_type == "RaggedTensor" else pieces


def print_and_pass(
    input_: Any,
    data: Any,
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> Any:
    """Writes `data` to standard error, and returns `input_`."""
    return tf.raw_ops.Print(input=input_, data=data, message=message, first_n=first_n, summarize=summarize, name=name)


def fused_batch_norm(
    x: Any,
    scale: Any,
    offset: Any,
    mean: Any = None,
    variance: Any = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: str | None = None,
) -> Any:
    """The normalized batch, its mean, and its variance times n / (n - 1)."""
    results = tf.raw_ops.FusedBatchNormV3(
        x=x,
        scale=scale,
        offset=offset,
        mean=[] if mean is None else mean,
        variance=[] if variance is None else variance,
        epsilon=max(epsilon, 1.001e-5),
        data_format=data_format,
        is_training=is_training,
        name=name,
    )
    return tuple(results[:3])
