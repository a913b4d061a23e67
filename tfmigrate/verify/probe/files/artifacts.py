"""Groups written files into what they make up, such as a checkpoint, and reads each as named arrays or as text."""

from __future__ import annotations

import collections
import contextlib
import gzip
import hashlib
import os
import pickle
import posixpath
import re
from typing import Any, Callable, Iterable, Iterator, Tuple

import numpy as np

from ..records.names import PIXELS, partners
from ..records.recording import Recording, Writer, plain
from . import tensorflow_files

Parts = Iterator[Tuple[str, Any]]
# Larger files are known only by their digest.
_LARGEST, _LARGEST_TEXT = 1 << 28, 1 << 24
_CHECKPOINT = re.compile(r"(.*)\.(index|meta|data-\d+-of-\d+)")


def describe(job: dict[str, Any]) -> None:
    """Runs as a job of its own, after the program."""
    tensorflow_files.install()
    writer, groups = Writer(job["out"]), _grouped(job["written"])
    old = Recording(job["reference"]) if job.get("reference") else None
    partner_of = partners(old["files"], groups) if old else {}
    files: dict[str, Any] = {}
    for name, (kind, paths) in groups.items():
        partner = old["files"][partner_of[name]] if old and name in partner_of else {}
        inputs = {key: old.array(each) for key, each in partner.get("inputs", {}).items()} if old else {}
        graphs = tensorflow_files.Graphs(inputs, list(partner.get("parts", ())), leads=old is None)
        found = files[name] = {"kind": kind, "parts": {}, "digest": _digest(paths) if kind == "file" else None}
        try:
            found["kind"], parts = _read(kind, paths, graphs, job)
            found["parts"] = {key: writer.add(array) for key, array in parts}
            found["inputs"] = {key: writer.add(array) for key, array in graphs.inputs.items()}
        except Exception as error:
            message = str(getattr(error, "message", None) or error).strip().partition("\n")[0]
            found["problem"] = f"{type(error).__name__}: {message}"[:200]
    writer.close({"files": files})


def _grouped(written: dict[str, Any]) -> dict[str, tuple[str, list[str]]]:
    exports = [posixpath.dirname(name) for name in written if re.search(r"(^|/)saved_model\.pb(txt)?$", name)]
    groups: dict[str, tuple[str, list[str]]] = {}
    for name, file in written.items():
        folder, base = posixpath.split(name)
        export = next((each for each in exports if _is_part_of(name, each)), None)
        checkpoint = _CHECKPOINT.fullmatch(name)
        if export is not None:
            name, kind = posixpath.join(export, "saved_model.pb"), "SavedModel"
        elif ".tfevents." in base:
            name, kind = posixpath.join(folder, "events.out.tfevents.*"), "summaries"
        elif checkpoint and any(other.startswith(checkpoint[1] + ".data-") for other in written):
            name, kind = checkpoint[1], "checkpoint"
        else:
            kind = file["kind"] or "file"
        groups.setdefault(name, (kind, []))[1].append(file["path"])
    return groups


def _is_part_of(name: str, export: str) -> bool:
    prefix = re.escape(posixpath.join(export, ""))
    return bool(re.match(prefix + r"(variables/|assets/|(saved_model|fingerprint|keras_metadata)\.pb)", name))


def _digest(paths: list[str]) -> str:
    found = hashlib.sha1()
    with open(paths[0], "rb") as file:
        # Its header holds the time.
        is_gzip = file.read(3) == b"\x1f\x8b\x08"
    with gzip.open(paths[0]) if is_gzip else open(paths[0], "rb") as file:
        for piece in iter(lambda: file.read(1 << 20), b""):
            found.update(piece)
    return found.hexdigest()


def _read(kind: str, paths: list[str], graphs: Any, job: dict[str, Any]) -> tuple[str, Iterable[Any]]:
    path = paths[0]
    if kind == "SavedModel":
        main = next(each for each in paths if os.path.basename(each).startswith("saved_model.pb"))
        return kind, graphs.saved_model(os.path.dirname(main))
    if kind == "summaries":
        return kind, tensorflow_files.summaries(paths)
    if kind == "checkpoint":
        return kind, tensorflow_files.checkpoint(path.rpartition(".")[0])
    if kind != "file" or os.path.getsize(path) > _LARGEST:
        return kind, []
    with open(path, "rb") as file:
        data = file.read()
    graph = tensorflow_files.as_graph(path, data)
    if graph is not None:
        return ("frozen graph", graphs.frozen(graph)) if tensorflow_files.is_frozen(graph) else ("graph", [])
    if data.startswith(b"model_checkpoint_path:") or os.path.basename(path) == "projector_config.pbtxt":
        return "list of checkpoints", []
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")):
        return "image", [(PIXELS, tensorflow_files.pixels(data))]
    for start, reader in _ARRAY_FORMATS.items():
        if data.startswith(start):
            return "weights" if start == b"\x89HDF" else "arrays", _flat("", reader(path))
    with contextlib.suppress(Exception):
        return "checkpoint", list(tensorflow_files.checkpoint(path))
    if b"\0" not in data and len(data) <= _LARGEST_TEXT:
        text = data.replace(os.fsencode(job["root"]), b".").replace(os.fsencode(job["layer"]), b"")
        return "text", [("text", np.frombuffer(text, np.uint8))]
    with contextlib.suppress(Exception):
        return "arrays", list(_flat("", tensorflow_files.records(path)))
    return kind, []


def _numpy(path: str) -> Any:
    loaded = np.load(path, allow_pickle=True)
    return loaded if isinstance(loaded, np.ndarray) else dict(loaded)


def _hdf5(path: str) -> Any:
    found: dict[str, Any] = {}
    with __import__("h5py").File(path, "r") as file:
        file.visititems(lambda name, item: found.update({name: item[()]} if hasattr(item, "dtype") else {}))
    return found


def _matlab(path: str) -> Any:
    return {name: value for name, value in __import__("scipy.io").io.loadmat(path).items() if name[:2] != "__"}


class _State:
    """Takes the place of a pickled object, so that the program's classes are not needed."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        plain_data = ("numpy", "builtins", "__builtin__", "collections", "copyreg", "copy_reg", "_codecs")
        return super().find_class(module, name) if module.partition(".")[0] in plain_data else _State


def _pickled(path: str) -> Any:
    with open(path, "rb") as file:
        if b"joblib" in file.read():
            return __import__("joblib").load(path)
        size, found = file.tell(), []
        file.seek(0)
        while file.tell() < size:
            found.append(_Unpickler(file).load())
    return found[0] if len(found) == 1 else found


_ARRAY_FORMATS: dict[bytes, Callable[[str], Any]] = {
    b"\x93NUMPY": _numpy,
    b"PK\x03\x04": _numpy,
    b"\x89HDF": _hdf5,
    b"MATLAB": _matlab,
    **{bytes([0x80, protocol]): _pickled for protocol in range(2, 6)},
}


def _flat(key: str, value: Any) -> Parts:
    is_mixed = isinstance(value, (list, tuple)) and len({isinstance(item, (str, bytes)) for item in value}) > 1
    array = None if is_mixed or isinstance(value, dict) else plain(value)
    if array is not None:
        yield key or "the array", array
    elif isinstance(value, np.ndarray):
        yield from _flat(key, value.tolist())
    elif isinstance(value, (set, frozenset)):
        yield from _flat(key, sorted(value, key=str))
    elif isinstance(value, (dict, list, tuple, collections.deque)):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(f"{key}[{name}]" if key else str(name), item)
    elif isinstance(value, type) or value is None:
        yield key, plain(str(value))
    else:
        yield from _flat(key, vars(value))
