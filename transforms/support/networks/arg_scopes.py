"""Default arguments for layer functions, set for a block of code."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any


class _Open(threading.local):
    def __init__(self) -> None:
        self.defaults: dict[Any, dict[str, Any]] = {}


_open = _Open()


def add_arg_scope(func: Callable[..., Any]) -> Callable[..., Any]:
    """Lets `arg_scope` set a function's defaults."""

    @functools.wraps(func)
    def with_defaults(*args: Any, **kwargs: Any) -> Any:
        return func(*args, **{**_open.defaults.get(func, {}), **kwargs})

    vars(with_defaults)["arg_scope_key"] = func
    return with_defaults


def has_arg_scope(func: Any) -> bool:
    return hasattr(func, "arg_scope_key")


def arg_scope_func_key(op: Any) -> Any:
    return getattr(op, "arg_scope_key", op)


def current_arg_scope() -> dict[Any, dict[str, Any]]:
    return _open.defaults


@contextlib.contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[dict[Any, dict[str, Any]]]:
    """Adds defaults for a list of functions. What it yields can be opened again, in place of the open defaults."""
    outer = _open.defaults
    if isinstance(list_ops_or_scope, dict):
        if kwargs:
            raise ValueError("A scope that is opened again takes no more defaults.")
        _open.defaults = dict(list_ops_or_scope)
    elif plain := [function for function in list_ops_or_scope if not has_arg_scope(function)]:
        raise ValueError(f"{plain[0]} is not decorated with `add_arg_scope`.")
    else:
        keys = [function.arg_scope_key for function in list_ops_or_scope]
        _open.defaults = {**outer, **{key: {**outer.get(key, {}), **kwargs} for key in keys}}
    try:
        yield _open.defaults
    finally:
        _open.defaults = outer
