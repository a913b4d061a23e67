"""Rebuilds dataclasses from the JSON that `dataclasses.asdict` gave, checking every type."""

from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

_field_types = cache(get_type_hints)


def rebuilt(kind: Any, value: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else rebuilt(arguments[0], value)
    if origin in (list, tuple) and isinstance(value, list):
        return origin(rebuilt(arguments[0], item) for item in value)
    if origin is dict:
        return {key: rebuilt(arguments[1], item) for key, item in value.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        types = _field_types(kind)
        return kind(**{name: rebuilt(types[name], item) for name, item in value.items() if name in types})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(value)
    if type(value) is not kind:
        raise TypeError(f"expected {kind}, found {value!r}")
    return value
