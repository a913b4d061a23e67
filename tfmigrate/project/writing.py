"""Applies a rewrite all or nothing, and takes it back."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tfmigrate.project.errors import ProjectError
from tfmigrate.project.stored import originals, state
from tfmigrate.project.stored.originals import Entry, Manifest
from tfmigrate.project.tree import STATE_FOLDER, is_environment


@dataclass(frozen=True)
class Change:
    path: str
    # None for a new file.
    old: bytes | None
    new: bytes


def _current(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else state.digest(data)


def _staging(root: Path) -> Path:
    folder = state.place(root, "staging")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _stage(file: Path, data: bytes | None, like: Path) -> Path | None:
    if data is None:
        return None
    state.write_new(file, data)
    if like.exists():
        owner = like.stat()
        if (owner.st_uid, owner.st_gid) != (file.stat().st_uid, file.stat().st_gid):
            with suppress(PermissionError):
                os.chown(file, owner.st_uid, owner.st_gid)
        shutil.copymode(like, file)
    return file


def _put(staged: Path | None, target: Path) -> None:
    if staged is None:
        target.unlink(missing_ok=True)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staged, target)


def _remove_folders(root: Path, folders: Sequence[str]) -> None:
    for folder in sorted((state.inside(root, name) for name in folders), reverse=True):
        with suppress(OSError):  # A folder that holds the user's files by now stays.
            if os.listdir(folder) == ["__pycache__"]:
                shutil.rmtree(folder / "__pycache__")
            folder.rmdir()


def _extended(root: Path, manifest: Manifest, changes: Sequence[Change]) -> Manifest:
    files = dict(manifest.files)
    for change in changes:
        entry = files.get(change.path) or Entry(None if change.old is None else originals.keep(root, change.old), [])
        edited = entry.edited or _digest(change.old) not in (entry.original, *entry.written)
        files[change.path] = Entry(entry.original, [*entry.written, state.digest(change.new)], edited)
    parents = {str(parent) for change in changes for parent in PurePosixPath(change.path).parents}
    added = {parent for parent in parents if not (root / parent).exists()}
    return Manifest(False, files, sorted({*manifest.added_folders, *added}))


def apply(root: Path, changes: Sequence[Change], record: bytes) -> None:
    """On an error the tree is put back. If the process is killed, the manifest tells `undo` what to restore."""
    with state.locked(root):
        originals.require_complete(root)
        for change in changes:
            if _current(state.inside(root, change.path)) != change.old:
                raise ProjectError(f"{change.path} changed while tfmigrate was working; nothing was written")
        before = originals.manifest(root)
        steps = [(state.inside(root, change.path), change.new) for change in changes]
        steps.append((state.place(root, state.RECORD), record))
        try:
            after = _extended(root, before or Manifest(), changes)
            # Verdicts describe the code that they ran.
            _swap(root, [*steps, (state.place(root, state.VERDICTS), None)] if changes else steps, before, after)
        except OSError as error:
            originals.require_complete(root)
            raise ProjectError(f"cannot write to {root}: {error.strerror}; nothing was changed") from error
        finally:
            shutil.rmtree(state.place(root, "staging"), ignore_errors=True)


def _swap(root: Path, steps: Sequence[tuple[Path, bytes | None]], before: Manifest | None, after: Manifest) -> None:
    # All that needs disk space comes first, the way back included. The rest is renaming.
    staging, manifest = _staging(root), state.place(root, state.MANIFEST)
    forward = [_stage(staging / f"new{index}", data, target) for index, (target, data) in enumerate(steps)]
    targets = [*(target for target, _ in steps), manifest]
    back = [_stage(staging / f"old{index}", _current(target), target) for index, target in enumerate(targets)]
    started = 0
    try:
        after.save(root)
        for staged, target in zip(forward, targets, strict=False):
            _put(staged, target)
            started += 1
        after.complete = True
        after.save(root)
    except BaseException:
        for staged, target in zip(back[: started + 1], targets[:-1], strict=False):
            if _current(target) != (staged and staged.read_bytes()):
                _put(staged, target)
        _remove_folders(root, [name for name in after.added_folders if not before or name not in before.added_folders])
        _put(back[-1], manifest)
        raise


def undo(root: Path, force: bool) -> list[str]:
    """Returns the files that it restored or removed. If it is interrupted, it can be run again."""
    if not originals.manifest(root):
        raise ProjectError(f"nothing to undo: {root} has no originals in {STATE_FOLDER}")
    with state.locked(root):
        manifest = originals.manifest(root) or Manifest()
        saved = originals.saved(root)
        for folder in manifest.added_folders:
            state.inside(root, folder)
        now = {path: _current(root / path) for path in saved}
        differing = [path for path in saved if now[path] != saved[path]]
        edited = [
            path
            for path in differing
            if manifest.files[path].edited or _digest(now[path]) not in manifest.files[path].written
        ]
        if edited and not force:
            names = ", ".join(edited[:5]) + (f" and {len(edited) - 5} more" if len(edited) > 5 else "")
            raise ProjectError(f"edited since the rewrite: {names}; pass --force to discard those edits")
        staging = _staging(root)
        staged = [_stage(staging / str(index), saved[path], root / path) for index, path in enumerate(differing)]
        manifest.complete = False
        manifest.save(root)
        for file, path in zip(staged, differing, strict=True):
            _put(file, root / path)
        _remove_folders(root, manifest.added_folders)
        for name in (state.RECORD, state.VERDICTS, state.MANIFEST):
            state.place(root, name).unlink(missing_ok=True)
        shutil.rmtree(root / STATE_FOLDER, ignore_errors=True)
    return differing


def check_destination(destination: Path) -> None:
    if os.path.lexists(destination) and (
        destination.is_symlink() or not destination.is_dir() or os.listdir(destination)
    ):
        raise ProjectError(f"{destination} already exists; --out takes a new or empty folder")


def write_copy(root: Path, only: Sequence[str] | None, destination: Path, finish: Callable[[Path], None]) -> None:
    """Copies the tree, or `only` some of its files, and calls `finish` on the copy before it gets its name."""
    check_destination(destination)
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".tfmigrate-", dir=destination.parent) as scratch:
        copy = Path(scratch, "copy")

        def left_out(folder: str, names: list[str]) -> list[str]:
            paths = {name: Path(folder, name) for name in names}
            return [
                name
                for name, path in paths.items()
                if name == ".git"
                or path in (destination, Path(scratch))
                or (is_environment(path) if path.is_dir() else not (path.is_file() or path.is_symlink()))
            ]

        if only is None:
            shutil.copytree(root, copy, symlinks=True, ignore=left_out)
        for path in only or ():
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(root / path, copy / path, follow_symlinks=False)
        finish(copy)
        os.replace(copy, destination)
