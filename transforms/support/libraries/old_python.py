"""What Python and its own library dropped."""

import inspect
import numbers
from typing import Any, NamedTuple


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(function: Any) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(function)[:4])


def div(a: Any, b: Any) -> Any:
    """`a / b` in Python 2, which rounded down between integers."""
    return a // b if _is_whole(a) and _is_whole(b) else a / b


def idiv(a: Any, b: Any) -> Any:
    """`a /= b`, which changes an array in place."""
    if _is_whole(a) and _is_whole(b):
        a //= b
    else:
        a /= b
    return a


def _is_whole(value: Any) -> bool:
    """Frames and sparse matrices never rounded."""
    if isinstance(value, list | tuple):
        return all(map(_is_whole, value))
    if hasattr(value, "iloc") or hasattr(value, "nnz"):
        return False
    dtype = getattr(value, "dtype", None)
    is_array = getattr(dtype, "kind", "") in ("b", "i", "u") or getattr(dtype, "is_integer", False)
    return is_array or isinstance(value, numbers.Integral)
