"""Decides which files under a folder may be read and written."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from tfmigrate.project.dependencies.kinds import kind_of
from tfmigrate.project.errors import ProjectError
from tfmigrate.project.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

STATE_FOLDER = ".tfmigrate"
_NEVER = frozenset(
    {STATE_FOLDER, ".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".ipynb_checkpoints"}
    | {"__pycache__", "site-packages", "dist-packages", "node_modules"}
)

# Patterns, what to put before a path and how much to cut from its start to make it relative to their folder.
_IgnoreFile = tuple["GitIgnoreSpec", str, int]


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta")


def crosses_link(root: Path, path: str) -> bool:
    relative = PurePosixPath(path)
    return any(os.path.islink(root / part) for part in (relative, *relative.parents[:-1]))


def _compiled(lines: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and a single file seldom needs it.

    return GitIgnoreSpec.from_lines(lines)


def _patterns(lines: Sequence[str]) -> "GitIgnoreSpec":
    try:
        return _compiled(lines)
    except ValueError as error:
        raise ProjectError(f"bad exclude pattern: {error}") from error


def _ignore_file(folder: Path) -> "GitIgnoreSpec | None":
    file = folder / ".gitignore"
    if not os.path.isfile(file) or file.is_symlink():
        return None
    patterns = _compiled([])
    for line in file.read_text("utf-8-sig", "surrogateescape").splitlines():
        try:
            patterns += _compiled([line])
        except ValueError:
            continue  # As in git, an invalid pattern matches nothing.
    return patterns


def _ignored(ignore_files: Sequence[_IgnoreFile], path: str) -> bool:
    for patterns, prefix, cut in reversed(ignore_files):
        verdict = patterns.check_file(prefix + path[cut:]).include
        if verdict is not None:
            return verdict
    return False


def _prefix(root: Path, ancestor: Path) -> str:
    return "".join(f"{part}/" for part in root.relative_to(ancestor).parts)


class Tree:
    """Paths in and out are POSIX paths relative to `root`."""

    def __init__(self, root: Path, settings: Settings, exclude: Sequence[str] = ()) -> None:
        self.root = root
        self.unlisted: list[tuple[str, str]] = []
        given = (settings.exclude, _prefix(root, settings.base)), (exclude, "")
        self._excludes = [(_patterns(lines), prefix) for lines, prefix in given if lines]

    def excludes(self, path: str) -> bool:
        return any(patterns.match_file(prefix + path) for patterns, prefix in self._excludes)

    def walk(self) -> Iterator[str]:
        """Every regular file that git would not ignore, excluded ones too. Links are not followed."""
        return self._walk("", self._ignore_files_above())

    def _ignore_files_above(self) -> list[_IgnoreFile]:
        top = next((folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), self.root)
        above = [folder for folder in reversed(self.root.parents) if folder.is_relative_to(top)]
        files = [(patterns, _prefix(self.root, folder), 0) for folder in above if (patterns := _ignore_file(folder))]
        # A folder that is asked for by name is migrated even if git ignores it.
        return [] if _ignored(files, "") else files

    def _walk(self, folder: str, ignore_files: list[_IgnoreFile]) -> Iterator[str]:
        try:
            entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
            if patterns := _ignore_file(self.root / folder):
                ignore_files = [*ignore_files, (patterns, "", len(folder))]
        except OSError as error:
            self.unlisted.append((folder or "./", error.strerror or str(error)))
            return
        for entry in entries:
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=False):
                if not (entry.name in _NEVER or is_environment(Path(entry)) or _ignored(ignore_files, f"{path}/")):
                    yield from self._walk(f"{path}/", ignore_files)
            elif entry.is_file(follow_symlinks=False) and _may_matter(path) and not _ignored(ignore_files, path):
                yield path


def _may_matter(path: str) -> bool:
    # Matching `.gitignore` against every file of a data set would take longer than the migration.
    return path.endswith((".py", ".ipynb")) or kind_of(path) is not None
