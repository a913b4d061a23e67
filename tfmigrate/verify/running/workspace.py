"""Makes the throwaway copy of a tree that a side runs in."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tfmigrate.pipeline.files.sources import SUFFIXES, python3_texts
from tfmigrate.project import text
from tfmigrate.project.tree import STATE_FOLDER, is_environment

# Smaller files are copied first. What does not fit is linked.
COPY_BYTES = 256 << 20
_LEFT_OUT = {".git", ".hg", STATE_FOLDER, ".tox", "__pycache__", "node_modules"}


@dataclass(frozen=True)
class Tree:
    root: Path
    # Files to give other contents in the copy, or to leave out (None).
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)

    def has(self, path: str) -> bool:
        return self.overlay[path] is not None if path in self.overlay else (self.root / path).is_file()


class Area:
    """Where a side runs. Both use the same paths, since programs print them."""

    def __init__(self, scratch: Path) -> None:
        self.scratch, self._folder = scratch, scratch / "work"
        self.root = self._folder / "copy" / "tree"
        self.temporary = self._folder / "tmp"
        # Takes what is written to any other path.
        self.layer = self._folder / "layer"

    def start(self, side: str, tree: Tree) -> None:
        """From what the side's last command left, if that was kept, or else afresh."""
        clear(self._folder)
        if self._kept(side).exists():
            # shutil cannot copy the marks of deleted files in the layer.
            subprocess.run(["cp", "-a", self._kept(side), self._folder], check=True)
        else:
            copy(tree, self.root, COPY_BYTES)
            self.temporary.mkdir()

    def keep(self, side: str) -> None:
        if self._folder.exists():
            for folder in [self._kept(side), *self._folder.glob("overlay-*")]:
                clear(folder)
            self._folder.rename(self._kept(side))

    def forget(self, side: str) -> None:
        clear(self._kept(side))

    def _kept(self, side: str) -> Path:
        return self.scratch / f"kept-{side}"


def copy(tree: Tree, destination: Path, budget: int) -> None:
    clear(destination)
    files: list[tuple[int, Path, Path]] = []
    _gather(tree.root.resolve(), destination, files, {destination.parent.resolve()})
    for size, source, target in sorted(files):
        budget -= size
        if budget >= 0 or source.suffix in SUFFIXES:
            shutil.copyfile(source, target)
            target.chmod(source.stat().st_mode & 0o777 | 0o600)
        else:
            target.symlink_to(source)
    for path, content in tree.overlay.items():
        put(destination / path, content)


def put(file: Path, content: bytes | None) -> None:
    """Never writes through a link."""
    file.unlink(missing_ok=True)
    if content is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def make_runnable(copy: Path, entry: str, python2: bool) -> None:
    """Turns the copy's notebook, and with `python2` its Python 2 files, into Python 3 text."""
    for path, source in python3_texts(copy, entry).items():
        if path.endswith(".ipynb") or python2:
            put(
                copy / path,
                source.encode() if path.endswith(".ipynb") else text.encode(source, (copy / path).read_bytes()),
            )


def clear(folder: Path) -> None:
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            # An overlay leaves folders that nobody may enter.
            if not inner.is_symlink():
                inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _gather(source: Path, target: Path, files: list[tuple[int, Path, Path]], ancestors: set[Path]) -> None:
    """Links are followed, so that nothing the program writes in its copy lands in a folder of the user's."""
    target.mkdir(parents=True, exist_ok=True)
    for entry in os.scandir(source):
        path = Path(entry.path).resolve() if entry.is_symlink() else Path(entry.path)
        if not os.access(path, os.R_OK):
            continue
        if entry.is_file():
            files.append((entry.stat().st_size, path, target / entry.name))
        elif entry.is_dir() and entry.name not in _LEFT_OUT:
            is_loop = path in ancestors or source.is_relative_to(path)
            if not is_loop and not is_environment(path):
                _gather(path, target / entry.name, files, ancestors | {source})
