"""A set of named settings that keeps the type of each, and can be changed from a string."""

import json
import numbers
import re
from typing import Any

from ..state.variables import reject

_ASSIGNMENT = re.compile(r"([a-zA-Z][\w.]*)(?:\[\s*(\d+)\s*\])?\s*=\s*(?:([^,\[]*)|\[([^\]]*)\])(?:$|,\s*)")
_TRUTH = {"true": True, "True": True, "false": False, "False": False}


class HParams:
    """Each setting is an attribute."""

    def __init__(self, hparam_def: Any = None, model_structure: Any = None, **settings: Any) -> None:
        reject(hparam_def=hparam_def)
        self._hparam_types: dict[str, tuple[type, bool]] = {}
        self._model_structure = model_structure
        for name, value in settings.items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Any) -> None:
        is_list = isinstance(value, list | tuple)
        if getattr(self, name, None) is not None:
            raise ValueError(f"The name {name} is taken.")
        if is_list and not value:
            raise ValueError(f"The list {name} needs an item to give it a type.")
        self._hparam_types[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        kind, is_list = self._hparam_types[name]
        if is_list != isinstance(value, list):
            raise ValueError(f"{name} takes {'a list' if is_list else 'a single value'}, not {value!r}.")
        setattr(self, name, [_cast(name, kind, item) for item in value] if is_list else _cast(name, kind, value))

    def del_hparam(self, name: str) -> None:
        if hasattr(self, name):
            delattr(self, name)
            del self._hparam_types[name]

    def parse(self, values: str) -> "HParams":
        """Sets values from text such as `rate=0.1,sizes=[8,4]`."""
        found: dict[str, Any] = {}
        position = 0
        while position < len(values):
            match = _ASSIGNMENT.match(values, position)
            if match is None:
                raise ValueError(f"Cannot read the setting {values[position:]!r}.")
            (name, index, single, several), position = match.groups(), match.end()
            if name not in self._hparam_types or name in found or index is not None:
                raise ValueError(f"The setting {name} is unknown, repeated or indexed.")
            kind = self._hparam_types[name][0]
            items = [single] if several is None else re.findall("[^ ,]+", several)
            read = [_TRUTH[item] if kind is bool and item in _TRUTH else _read(kind, item) for item in items]
            found[name] = read[0] if several is None else read
        return self.override_from_dict(found)

    def override_from_dict(self, values_dict: dict[str, Any]) -> "HParams":
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    set_from_map = override_from_dict

    def set_model_structure(self, model_structure: Any) -> None:
        self._model_structure = model_structure

    def get_model_structure(self) -> Any:
        return self._model_structure

    def parse_json(self, values_json: str) -> "HParams":
        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent: int | None = None, separators: Any = None, sort_keys: bool = False) -> str:
        return json.dumps(_without_functions(self.values()), indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def get(self, key: str, default: Any = None) -> Any:
        return getattr(self, key) if key in self else default

    def __contains__(self, key: str) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.values().items())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"


def _without_functions(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_functions(item) for key, item in value.items() if not callable(item)}
    return [_without_functions(item) for item in value if not callable(item)] if isinstance(value, list) else value


def _read(kind: type, text: str) -> Any:
    return bool(int(text)) if kind is bool else kind(text)


def _cast(name: str, kind: type, value: Any) -> Any:
    if kind is type(None):
        return value
    families = (str | bytes, bool, numbers.Integral, numbers.Number)
    family: Any = next((family for family in families if issubclass(kind, family)), object)
    if not isinstance(value, family) or isinstance(value, bool) != (kind is bool):
        raise ValueError(f"{name} takes a {kind.__name__}, not {value!r}.")
    return kind(value)
