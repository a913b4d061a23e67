"""The files as they were before the first rewrite, and the list of what has been written since."""

import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tfmigrate.project.errors import ProjectError
from tfmigrate.project.stored import state
from tfmigrate.project.stored.serial import rebuilt


@dataclass
class Entry:
    # A digest, or None for a file that tfmigrate added.
    original: str | None
    # The digests of all that tfmigrate wrote there. Anything else is the user's work.
    written: list[str]
    # The user changed the file between two rewrites.
    edited: bool = False


@dataclass
class Manifest:
    # False from just before the first file is replaced until after the last.
    complete: bool = True
    files: dict[str, Entry] = field(default_factory=dict)
    added_folders: list[str] = field(default_factory=list)

    def save(self, root: Path) -> None:
        state.write(root, state.MANIFEST, state.as_json(asdict(self)))


def manifest(root: Path) -> Manifest | None:
    loaded: Manifest | None = state.load(root, state.MANIFEST, lambda content: rebuilt(Manifest, content))
    return loaded


def require_complete(root: Path) -> None:
    if (found := manifest(root)) and not found.complete:
        command = shlex.join(["tfmigrate", "undo", str(root)])
        raise ProjectError(f"a rewrite is running or was interrupted; if none is running, restore with `{command}`")


def keep(root: Path, data: bytes) -> str:
    """Files are stored under their digest, where no linter or test runner takes them for code."""
    digest = state.digest(data)
    state.write(root, f"originals/{digest}", data)
    return digest


def content(root: Path, path: str, entry: Entry) -> bytes | None:
    if entry.original is None:
        return None
    file = state.place(root, f"originals/{entry.original}")
    if not file.is_file() or state.digest(data := file.read_bytes()) != entry.original:
        raise ProjectError(f"the saved original of {path} is missing or damaged")
    return data


def saved(root: Path) -> dict[str, bytes | None]:
    """The first bytes of each file that a rewrite changed, and None for each that it added. Empty if none ran."""
    files = (manifest(root) or Manifest()).files
    for path in files:
        state.inside(root, path)
    return {path: content(root, path, entry) for path, entry in files.items()}
