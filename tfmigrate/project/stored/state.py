"""The `.tfmigrate` folder: its lock, and its versioned JSON files."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from tfmigrate.project.errors import ProjectError
from tfmigrate.project.tree import STATE_FOLDER, crosses_link

VERSION = 1
MANIFEST = "manifest.json"
RECORD = "record.json"
VERDICTS = "verify.json"
T = TypeVar("T")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def inside(root: Path, path: str) -> Path:
    """The place of `path`, provided that writing there stays in the tree and out of git's own files."""
    parts = path.split("/")
    windows = PureWindowsPath(path)
    if {"", ".", "..", ".git"} & {part.lower() for part in (*parts, *windows.parts)} or windows.anchor or "\0" in path:
        raise ProjectError(f"{path} is not a file of the project in {root}")
    if crosses_link(root, path):
        raise ProjectError(f"{root / path} is reached through a link, and tfmigrate never writes through links")
    return root / path


def place(root: Path, name: str) -> Path:
    return inside(root, f"{STATE_FOLDER}/{name}")


def write_new(file: Path, data: bytes) -> None:
    file.unlink(missing_ok=True)
    with open(file, "xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def write(root: Path, name: str, data: bytes) -> None:
    """Replaces a file of the state folder in one step."""
    file = place(root, name)
    file.parent.mkdir(parents=True, exist_ok=True)
    if name != ".gitignore" and not place(root, ".gitignore").exists():
        write(root, ".gitignore", b"*\n")
    partial = file.with_name(f"{file.name}.partial")
    write_new(partial, data)
    os.replace(partial, file)


def as_json(content: dict[str, Any]) -> bytes:
    return json.dumps({"version": VERSION, **content}, indent=1).encode() + b"\n"


def load(root: Path, name: str, convert: Callable[[Any], T]) -> T | None:
    file = place(root, name)
    if not file.exists():
        return None
    try:
        content = json.loads(file.read_bytes())
        if content["version"] != VERSION:
            raise ProjectError(
                f"{file} has format {content['version']}, and this tfmigrate reads {VERSION}; upgrade it"
            )
        return convert(content)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ProjectError(f"{file} is damaged: {error!r}") from error


@contextmanager
def locked(root: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # Slow to import, and dry runs need no lock.

    place(root, "lock").parent.mkdir(exist_ok=True)
    lock = FileLock(place(root, "lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise ProjectError(f"another tfmigrate is writing to {root}; try again when it has finished") from error
    try:
        yield
    finally:
        lock.release()
