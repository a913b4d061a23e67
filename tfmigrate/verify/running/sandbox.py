"""Chooses how the operating system is to protect the user's files, and makes room for the writes that it refused."""

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tfmigrate.verify.probe import protection
from tfmigrate.verify.result import VerifyError
from tfmigrate.verify.running import workspace

_WAYS = {"linux": (protection.OVERLAY, protection.LANDLOCK), "darwin": (protection.SEATBELT,)}
_REFUSAL = re.compile(r"Permission denied|Read-only file system|Operation not permitted|Value too large for defined")
# As Python and h5py, TensorFlow, and the shell give the path.
_PATHS = (r"'([^']+)'", r"(?:: |} )([^:{}]+?); ", r"(\S+): [A-Z]")
_LOG_BYTES = 1 << 20


def choose() -> str:
    ways = _WAYS.get(sys.platform, ())
    if way := next((way for way in ways if failure_of(way) is None), None):
        return way
    reasons = "; ".join(f"{way}: {failure_of(way)}" for way in ways) or f"there is no way on {sys.platform}"
    raise VerifyError(
        f"nothing was run, since this system cannot keep a program from changing your files ({reasons}). "
        "Pass --unprotected to run it all the same"
    )


@functools.cache
def failure_of(way: str) -> str | None:
    """Tries the protection on a file that is outside it. None if the file came to no harm."""
    with tempfile.TemporaryDirectory(prefix="tfmigrate-") as name:
        scratch, victim = Path(name).resolve() / "scratch", Path(name).resolve() / "victim"
        scratch.mkdir()
        victim.write_text("unharmed")
        done = subprocess.run([sys.executable, "-I", protection.__file__, way, scratch, victim], capture_output=True)
        workspace.clear(scratch)
        if done.returncode:
            return (done.stderr.decode(errors="replace").strip().splitlines() or ["it failed"])[-1]
        return None if victim.read_text() == "unharmed" else "it let a file be changed"


def refused(log: Path, cwd: Path, area: workspace.Area) -> set[Path]:
    """The user's paths that a run says it could not write to."""
    with log.open("rb") as source:
        source.seek(max(0, log.stat().st_size - _LOG_BYTES))
        lines = [line for line in os.fsdecode(source.read()).splitlines() if _REFUSAL.search(line)]
    named = {name for line in lines for pattern in _PATHS for name in re.findall(pattern, line[:4000])}
    paths = {(cwd / name).resolve() for name in named if "\0" not in name}
    return {path for path in paths if not path.is_relative_to(area.scratch) and not path.is_relative_to("/dev")}


def make_room(way: str, paths: Iterable[Path], area: workspace.Area) -> list[str]:
    """Puts a private copy of each path in the layer. Returns the folders that the program has to look for there."""
    paths = sorted(paths)
    links = {link.readlink(): link for link in area.root.rglob("*") if link.is_symlink()} if paths else {}
    for path in (path for path in paths if path in links and way != protection.OVERLAY):
        links[path].unlink()
        shutil.copyfile(path, links[path])
    outside = [path for path in paths if way == protection.OVERLAY or path not in links]
    for path in outside:
        for folder in reversed(path.parents):
            if folder.is_dir():
                _open_folder(folder, area.layer, with_links=way != protection.OVERLAY)
        private = area.layer / path.relative_to("/")
        # An overlay cannot copy what belongs to another user, and has an empty file in the place of a mounted one.
        if private.is_symlink() or (way == protection.OVERLAY and not (private.exists() and private.stat().st_size)):
            if path.is_file():
                private.unlink(missing_ok=True)
                shutil.copyfile(path, private)
            elif private.is_symlink():
                private.unlink()
                workspace.copy(workspace.Tree(path), private, budget=0)
    return [] if way == protection.OVERLAY else sorted({"/" + path.parts[1] for path in outside if path.parts[1:]})


def _open_folder(folder: Path, layer: Path, with_links: bool) -> None:
    """Its parent has been opened already, so no link is followed on the way to it."""
    private = layer / folder.relative_to("/")
    if private.is_symlink():
        private.unlink()
    if not private.exists():
        private.mkdir()
        for name in os.listdir(folder) if with_links and os.access(folder, os.R_OK) else ():
            (private / name).symlink_to(folder / name)
