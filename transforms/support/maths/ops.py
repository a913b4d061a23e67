"""TensorFlow 1 ops whose nearest TensorFlow 2 function gives another result for some inputs."""

import contextlib
from typing import Any, NoReturn

import tensorflow as tf


def div(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides floats, and floor-divides integers."""
    x = tf.convert_to_tensor(x)
    return (tf.math.floordiv if x.dtype.is_integer else tf.divide)(x, tf.convert_to_tensor(y, x.dtype), name=name)


def constant(value: Any, dtype: Any = None, shape: Any = None, name: str = "Const") -> Any:
    """The last value fills the rest of a shape that is too large."""
    given = tf.constant(value, dtype)
    missing = 0 if shape is None else tf.TensorShape(shape).num_elements() - given.shape.num_elements()
    if missing <= 0:
        return tf.constant(value, dtype, shape, name)
    flat = tf.reshape(given, [-1])
    return tf.reshape(tf.concat([flat, tf.repeat(flat[-1:], missing)], 0), shape, name)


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


def dropout(
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    rate: Any = None,
) -> Any:
    return tf.nn.dropout(x, rate if keep_prob is None else 1 - keep_prob, noise_shape, seed, name)


def softmax_cross_entropy_with_logits(
    *, labels: Any, logits: Any, dim: int = -1, name: str | None = None, axis: int | None = None
) -> Any:
    """Lets no gradient reach the labels."""
    return tf.nn.softmax_cross_entropy_with_logits(
        tf.stop_gradient(labels), logits, dim if axis is None else axis, name
    )


def clip_by_average_norm(t: Any, clip_norm: Any, name: str | None = None) -> Any:
    t = tf.convert_to_tensor(t)
    return tf.clip_by_norm(t, clip_norm * tf.cast(tf.size(t), t.dtype), name=name)


def smart_cond(pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None) -> Any:
    """Builds only one branch if the condition is already known."""
    known = None if isinstance(pred, tf.Variable) else tf.get_static_value(pred)
    if known is None:
        return tf.cond(pred, true_fn, false_fn, name=name)
    return true_fn() if known else false_fn()


def colocate_with(op: Any, ignore_existing: bool = False) -> Any:
    return tf.device(op.device) if getattr(op, "device", None) else contextlib.nullcontext()


def convert_unless_sparse(value: Any, dtype: Any = None, name: str | None = None) -> Any:
    if isinstance(value, tf.IndexedSlices | tf.SparseTensor):
        return value
    return tf.convert_to_tensor(value, dtype, name=name)


def split_strings(
    input: Any = None,
    sep: Any = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: Any = None,
    name: str | None = None,
) -> Any:
    """Like `tf.strings.split`, but gives a sparse tensor by default, and takes one string as a batch of one."""
    strings = tf.convert_to_tensor(source if input is None else input)
    pieces = tf.strings.split(strings[None] if strings.shape.rank == 0 else strings, sep, maxsplit, name)
    return pieces.to_sparse() if result_type == "SparseTensor" else pieces


def _sparse_reduction(reduce: Any) -> Any:
    def reduction(
        sp_input: Any, axis: Any = None, keepdims: Any = None, reduction_axes: Any = None, keep_dims: Any = None
    ) -> Any:
        axes = reduction_axes if axis is None else axis
        return reduce(sp_input, axes, bool(keepdims or keep_dims), output_is_sparse=True)

    return reduction


sparse_reduce_max_sparse = _sparse_reduction(tf.sparse.reduce_max)
sparse_reduce_sum_sparse = _sparse_reduction(tf.sparse.reduce_sum)


def sparse_merge(
    sp_ids: Any, sp_values: Any, vocab_size: Any, name: str | None = None, already_sorted: bool = False
) -> Any:
    """The values, with the ids as their last index. Given lists of ids and sizes, each adds an index."""
    ids = [tf.cast(each.values, tf.int64)[:, None] for each in tf.nest.flatten(sp_ids)]
    indices = tf.concat([sp_values.indices[:, :-1], *ids], axis=1)
    sizes = [tf.cast(size, tf.int64) for size in tf.nest.flatten(vocab_size)]
    merged = tf.SparseTensor(indices, sp_values.values, tf.concat([sp_values.dense_shape[:-1], sizes], axis=0))
    return merged if already_sorted else tf.sparse.reorder(merged, name)


def removed(name: str) -> NoReturn:
    """Stands where the program used a name that TensorFlow no longer has."""
    raise NotImplementedError(f"{name} is gone from TensorFlow, so this branch has to be ported by hand.")


def gone(name: str) -> Any:
    """Stands for such a name where it is only stored or subclassed. It raises once it is used."""

    def fail(*_: Any, **__: Any) -> NoReturn:
        removed(name)

    def attribute(_: Any, key: str) -> NoReturn:
        if key.startswith("_"):  # Python and its tools ask every class for such names
            raise AttributeError(key)
        removed(name)

    kind = type("Gone", (type,), {"__call__": fail, "__getattr__": attribute})
    return kind(name.rpartition(".")[2], (), {})


def class_of(value: Any) -> Any:
    """`type(value)`, but `tf.Tensor` for the tensors of a graph, which now have a subclass of their own."""
    return tf.Tensor if tf.is_symbolic_tensor(value) else type(value)
