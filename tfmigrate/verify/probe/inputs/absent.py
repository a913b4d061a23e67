"""Stands in for data that a program could not load, until it reaches a step and a sample takes its place."""

from __future__ import annotations

import argparse
import builtins
import collections
import dis
import functools
import hashlib
import sys
from typing import Any, Iterator

import numpy as np

# The length of absent data, and the number that it gives where one is needed.
SIZE = 4
_calls: collections.Counter[str] = collections.Counter()


class NoData(Exception):
    def __init__(self, message: str = "this needs data that is not there") -> None:
        super().__init__(message)


class Absent:
    """Its token says how it was derived, so the same host code gives the same token on both sides."""

    def __init__(self, *origin: Any) -> None:
        vars(self)["_token"] = hashlib.sha1(repr(origin).encode()).hexdigest()[:16]

    def _derived(self, *how: Any) -> Absent:
        return Absent(self._token, *map(_described, how))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "astype":
            return lambda *_, **__: self
        return _Shape() if name == "shape" else self._derived(name)

    def __call__(self, *args: Any, **kwargs: Any) -> Absent:
        _calls[self._token] += 1
        return self._derived(_calls[self._token])

    def __iter__(self) -> Iterator[Absent]:
        return iter([self._derived(place) for place in range(_unpacked(SIZE))])

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Absent:
        return self._derived(function.__name__, args)

    def __array_ufunc__(self, function: Any, method: str, *args: Any, **kwargs: Any) -> Absent:
        return self._derived(function.__name__, args)

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise NoData

    def __fspath__(self) -> str:
        raise NoData

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __enter__(self) -> Absent:
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def __bool__(self) -> bool:
        _calls["truth"] += 1
        return False

    def __index__(self) -> int:
        return SIZE

    __int__ = __len__ = __hash__ = __index__

    def __float__(self) -> float:
        return float(SIZE)

    def __eq__(self, other: Any) -> bool:
        return other is self or (isinstance(other, int) and other == SIZE)

    def __repr__(self) -> str:
        return "<absent>"

    def __format__(self, spec: str) -> str:
        return repr(self)


def _operator(name: str) -> Any:
    return lambda self, *others: self._derived(name, *others)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or"):
    setattr(Absent, f"__{_name}__", _operator(_name))
    setattr(Absent, f"__r{_name}__", _operator("r" + _name))
for _name in ("getitem", "lt", "le", "gt", "ge", "neg", "abs", "invert", "round"):
    setattr(Absent, f"__{_name}__", _operator(_name))


class _Shape:
    def __getitem__(self, place: Any) -> Any:
        return (SIZE, SIZE)[place] if isinstance(place, slice) else SIZE

    def __iter__(self) -> Iterator[int]:
        return iter([SIZE] * _unpacked(2))

    def __len__(self) -> int:
        return 2

    def __repr__(self) -> str:
        return "<absent>"


def _unpacked(otherwise: int) -> int:
    """How many names the statement that is iterating assigns to."""
    frame = sys._getframe(2)
    operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return count if dis.opname[operation] == "UNPACK_SEQUENCE" else otherwise


def _described(value: Any) -> Any:
    if isinstance(value, Absent):
        return value._token
    if isinstance(value, (list, tuple)):
        return [_described(item) for item in value[:SIZE]]
    if isinstance(value, slice):
        return _described([value.start, value.stop, value.step])
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu":
        return value.reshape(-1)[:SIZE].tolist()
    return str(value) if isinstance(value, (int, str, np.integer)) else None


def token_of(value: Any) -> str | None:
    """None unless `value` is absent data, or a list that starts with some."""
    if isinstance(value, Absent):
        return str(value._token)
    if isinstance(value, (list, tuple)) and value and token_of(value[0]):
        return token_of(Absent(_described(value)))
    return None


def truth_tests() -> int:
    return _calls["truth"]


def stand_in_for_options() -> None:
    """A required option that has choices takes the first. Any other is absent."""
    parse = argparse.ArgumentParser.parse_known_args

    def parse_without(parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> Any:
        for action in parser._actions:
            if action.required and isinstance(action, argparse._StoreAction):
                value = next(iter(action.choices or ()), Absent(action.dest))
                values = [] if action.nargs in ("*", argparse.REMAINDER) else [value]
                action.required, action.default = False, value if action.nargs is None else values
        return parse(parser, *args, **kwargs)

    argparse.ArgumentParser.parse_known_args = parse_without  # type: ignore[method-assign,assignment]


def keep_from_open() -> None:
    """It would take the number that absent data gives for a file descriptor."""
    real = builtins.open

    def opened(file: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, Absent):
            raise NoData
        return real(file, *args, **kwargs)

    builtins.open = functools.partial(opened)


def pass_through_numpy() -> None:
    """numpy lets no object answer for its conversions. They keep the token, since a migration may add one."""

    def passing(convert: Any) -> Any:
        @functools.wraps(convert)
        def converted(*args: Any, **kwargs: Any) -> Any:
            token = token_of(args[0]) if args else None
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if token is None or caller.startswith(("tensorflow", "keras", "numpy")):
                return convert(*args, **kwargs)
            same = Absent()
            vars(same)["_token"] = token
            return same

        return converted

    for name in ("array", "asarray"):
        setattr(np, name, passing(getattr(np, name)))
