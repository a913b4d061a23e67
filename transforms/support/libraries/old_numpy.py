"""What numpy 1 allowed, and today's rejects."""

import contextlib
import os
from collections import deque
from typing import Any

import numpy as np


def array(values: Any, dtype: Any = None) -> Any:
    """Rows of unequal length give an array of objects. Among numbers, an array of one element counts as a number."""
    try:
        return np.array(values, dtype)
    except ValueError as error:
        if "inhomogeneous" not in str(error):
            raise
    objects = np.array(values, object)
    if dtype is None and not _holds_numbers(objects):
        return objects
    return np.array([np.asarray(item).item() for item in objects.flat], dtype).reshape(objects.shape)


def _holds_numbers(objects: Any) -> bool:
    """False for records in which one field is always an array, even of one element."""
    if not all(isinstance(item, int | float | np.number | np.ndarray) and np.size(item) == 1 for item in objects.flat):
        return False
    fields = objects.T if objects.ndim == 2 and len(objects) > 1 else ()
    return not any(all(np.ndim(item) for item in field) for field in fields)


def asarray(values: Any, dtype: Any = None) -> Any:
    try:
        return np.asarray(values, dtype)
    except ValueError:
        return array(values, dtype)


def asanyarray(values: Any, dtype: Any = None) -> Any:
    return np.asanyarray(values, dtype) if isinstance(values, np.ndarray) else asarray(values, dtype)


def rows(values: Any) -> Any:
    """An argument that numpy makes an array of, and whose rows may be of unequal length."""
    return array(values) if isinstance(values, list | tuple | deque) else values


def number(value: Any) -> Any:
    """The item of an array that has only one. Any other value stays as it is."""
    return value.flat[0] if isinstance(value, np.ndarray) and value.size == 1 else value


def item_for(holder: Any, value: Any) -> Any:
    """What to assign to an item of `holder`. Only an array of numbers took an array of one element for a number."""
    return number(value) if isinstance(holder, np.ndarray) and holder.dtype != object else value


def weak(value: Any) -> Any:
    """A numpy number as Python's own, which does not widen the float32 array that it meets."""
    return value.item() if isinstance(value, np.number) else value


def index(key: Any) -> Any:
    """A short list that holds sequences or slices stood for a tuple, with one item for each axis."""
    is_nested = isinstance(key, list) and any(part is None or not np.isscalar(part) for part in key)
    return tuple(key) if is_nested and len(key) < 32 else key


def argsort(values: Any, axis: int | None = -1) -> Any:
    """Equal items come in the order that numpy 1 gave them."""
    return np.argsort(_for_the_plain_sort(values), axis)


def argpartition(values: Any, kth: Any, axis: int | None = -1) -> Any:
    return np.argpartition(_for_the_plain_sort(values), kth, axis)


def _for_the_plain_sort(values: Any) -> Any:
    """numpy has no vectorized sort for its longest floats."""
    if isinstance(values, list | tuple):
        values = np.asarray(values)
    is_numeric = isinstance(values, np.ndarray) and values.dtype.kind in "iuf"
    return values.astype(np.longdouble) if is_numeric else values


def is_empty_list(value: Any) -> Any:
    """`value == []`, which never held for an array."""
    return not isinstance(value, np.ndarray | np.generic) and value == []


def differs_from_empty_list(value: Any) -> Any:
    """`value != []`, which held for an array unless the two could be broadcast."""
    if isinstance(value, np.ndarray | np.generic):
        return np.shape(value)[-1:] > (1,)
    return value != []


def loadtxt(
    fname: Any, dtype: Any = float, comments: Any = "#", delimiter: str = " ", *args: Any, **options: Any
) -> Any:
    """The delimiter may have several characters, or be the line end."""
    is_path = isinstance(fname, str | os.PathLike)
    opened = np.lib.npyio.DataSource().open(os.fspath(fname), "rt", options.get("encoding")) if is_path else None
    with opened or contextlib.nullcontext(fname) as file:
        texts = (line.decode("latin1") if isinstance(line, bytes) else line for line in file)
        lines = [text.rstrip("\r\n").replace(delimiter, "\x1f") for text in texts]
    return np.loadtxt(lines, dtype, comments, "\x1f", *args, **options)


def total(values: Any) -> Any:
    """Tensors that have no value yet are added to each other."""
    try:
        return np.sum(values)
    except NotImplementedError:
        return sum(values[1:], values[0])
