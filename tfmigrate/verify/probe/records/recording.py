"""What one side did, on disk: a JSON description, and the bytes of the arrays that it refers to.

An array is referred to as {"dtype", "shape", "offset", "digest"}. Arrays are read one at a time and never kept.
"""

from __future__ import annotations

import hashlib
import json
import os
from typing import Any

import numpy as np

FORMAT = "tfmigrate-recording"
VERSION = 2
EVENTS = "events.json"
ARRAYS = "arrays.bin"
# A recording within a recording, of the files that the program wrote.
FILES = "files"
_ABSENT_FROM_VERSION_1: dict[str, Any] = {
    "broke": None,
    "orders": [],
    "sites": None,
    "tests": {},
    "threads": 1,
    "unordered": False,
    "unwatched": [],
    "written": None,
}
_KINDS = "biufcS"
_MAPPED = 1 << 22


def plain(value: Any) -> Any:
    """`value` as an array of numbers or bytes, or None if it is neither."""
    try:
        array = np.asarray(value)
        if array.dtype.name == "bfloat16":
            return array.astype(np.float32)
        if array.dtype.kind in "OU" and all(isinstance(item, (bytes, str)) for item in array.flat):
            items = [item.encode() if isinstance(item, str) else item for item in array.flat]
            array = np.array(items, "S").reshape(array.shape)
    except (TypeError, ValueError):
        return None
    return array if array.dtype.kind in _KINDS else None


def _bytes_of(array: Any) -> Any:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def digest(array: Any) -> str:
    return hashlib.sha1(_bytes_of(array)).hexdigest()[:20]


class Writer:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.size = 0
        self._offsets: dict[str, int] = {}
        self._file = os.open(os.path.join(folder, ARRAYS), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)

    def add(self, array: Any) -> dict[str, Any]:
        """Equal arrays are stored once."""
        key = digest(array)
        if key not in self._offsets:
            self._offsets[key] = self.size
            rest = _bytes_of(array)
            self.size += rest.size
            while rest.size:
                rest = rest[os.write(self._file, rest) :]
        return {"dtype": array.dtype.str, "shape": list(array.shape), "offset": self._offsets[key], "digest": key}

    def array(self, reference: dict[str, Any]) -> Any:
        return _read(self.folder, reference)

    def close(self, events: dict[str, Any]) -> None:
        text = json.dumps({"format": FORMAT, "version": VERSION, **events})
        with open(os.path.join(self.folder, EVENTS), "w") as out:
            out.write(text)


class Recording:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        with open(os.path.join(folder, EVENTS)) as source:
            self.events: dict[str, Any] = json.load(source)

        if self.events["version"] == 1:
            self.events = {**_ABSENT_FROM_VERSION_1, **self.events}

    def __getitem__(self, key: str) -> Any:
        return self.events[key]

    def array(self, reference: dict[str, Any]) -> Any:
        return _read(self.folder, reference)


def _read(folder: str, reference: dict[str, Any]) -> Any:
    dtype = np.dtype(reference["dtype"])
    if dtype.kind not in _KINDS:
        raise ValueError(f"a recording cannot hold arrays of {dtype}")
    with open(os.path.join(folder, ARRAYS), "rb") as source:
        if size_of(reference) > _MAPPED:
            return np.asarray(np.memmap(source, dtype, "r", reference["offset"], tuple(reference["shape"])))
        source.seek(reference["offset"])
        return np.fromfile(source, dtype, size_of(reference)).reshape(reference["shape"])


def size_of(described: dict[str, Any]) -> int:
    return int(np.prod(described["shape"], dtype=np.int64))


def squeezed(described: dict[str, Any]) -> tuple[int, ...]:
    return tuple(length for length in described["shape"] if length != 1)
