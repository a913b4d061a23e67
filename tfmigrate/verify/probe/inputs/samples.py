"""Makes up an input for a placeholder, from its type and from what the graph does with it."""

from __future__ import annotations

import collections
from typing import Any, Collection, Iterator

import numpy as np
import tensorflow as tf

from ..steadying.draws import key_for
from .absent import SIZE, NoData

_RESHAPES = ("Reshape", "ExpandDims", "Squeeze", "Transpose", "Unpack", "Split", "StridedSlice", "Slice", "ConcatV2")
_CARRIERS = (*_RESHAPES, "Identity", "Cast", "StopGradient", "Enter", "Switch", "Pack")
_LINEAR = ("MatMul", "BatchMatMulV2", "Conv2D", "Shape")
_OTHER_BATCHES = 3


def _uses(tensor: Any, ops: Collection[Any]) -> Iterator[tuple[Any, int]]:
    """The ops that work on the tensor's values, each with the position at which it gets them."""
    pending, seen = [tensor], {tensor.name}
    while pending:
        current = pending.pop()
        for op in filter(ops.__contains__, current.consumers()):
            if op.type not in _CARRIERS:
                yield op, [each.name for each in op.inputs].index(current.name)
                continue
            pending += [output for output in op.outputs if output.name not in seen]
            seen.update(output.name for output in op.outputs)


def _lengths(tensor: Any) -> list[int | None]:
    return [] if tensor.shape.ndims is None else list(tensor.shape.as_list())


def _index_limit(op: Any, position: int) -> int | None:
    if op.type in ("Gather", "GatherV2") and position == 1:
        return next(iter(_lengths(op.inputs[0])), None)
    if op.type == "OneHot" and position == 0:
        depth = tf.get_static_value(op.inputs[1])
        return None if depth is None else int(depth)
    if op.type == "SparseSoftmaxCrossEntropyWithLogits" and position == 1:
        return next(reversed(_lengths(op.inputs[0])), None)
    return None


def _declared_shape(tensor: Any, uses: list[tuple[Any, int]]) -> list[int | None]:
    if tensor.shape.ndims is not None:
        return _lengths(tensor)
    for op, position in uses:
        if op.type == "MatMul" and position == 0:
            return [None, next(iter(_lengths(op.inputs[1])), None)]
    return []


def batch_sizes(ops: Collection[Any]) -> list[int]:
    """What to try for a free first dimension: a graph often has its batch size built in elsewhere."""
    fixed = (_lengths(op.outputs[0]) for op in ops if op.type in ("Fill", "Reshape", "Const") and op.outputs)
    counts = collections.Counter(shape[0] for shape in fixed if len(shape) > 1 and shape[0] and shape[0] != SIZE)
    return [SIZE, *sorted(counts, key=lambda size: (-counts[size], size))[:_OTHER_BATCHES]]


def free_lengths(tensor: Any, shape: tuple[int, ...]) -> dict[int, int]:
    """By axis, the lengths that a real input gives to a placeholder's free dimensions."""
    return {axis: length for axis, (fixed, length) in enumerate(zip(_lengths(tensor), shape)) if fixed is None}


def generate(tensor: Any, ops: Collection[Any], free: dict[int, int], token: str, switch: bool) -> Any:
    """`ops` are those of the run, `free` gives free dimensions by axis, and `switch` is a lone boolean's value."""
    uses, random = list(_uses(tensor, ops)), np.random.RandomState(key_for(token))
    shape = [
        free.get(axis, SIZE) if fixed is None else fixed for axis, fixed in enumerate(_declared_shape(tensor, uses))
    ]
    dtype = tensor.dtype.base_dtype
    values: Any
    if dtype.is_bool:
        values = random.random_sample(shape) < 0.5 if shape else switch
    elif dtype.is_integer:
        limits = [limit for limit in (_index_limit(*use) for use in uses) if limit]
        values = random.randint(min(limits, default=2), size=shape) if shape or limits else free.get(0, SIZE)
    elif not dtype.is_floating:
        raise NoData(f"no sample can be made for the {dtype.name} input {tensor.op.name}")
    elif shape and any((op.type, position) == ("SoftmaxCrossEntropyWithLogits", 1) for op, position in uses):
        values = np.eye(shape[-1])[random.randint(shape[-1], size=shape[:-1])]
    elif shape and all(op.type in _LINEAR for op, _ in uses):
        values = random.uniform(-1, 1, shape)
    else:
        values = random.uniform(0.05, 0.95, shape)
    return np.asarray(values, dtype.as_numpy_dtype)
