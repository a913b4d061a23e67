"""Applies the edits to every file of a project that says what to install."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.sources import Sources, read
from tfmigrate.project import text
from tfmigrate.project.dependencies import known
from tfmigrate.project.dependencies.kinds import Kind, kind_of
from tfmigrate.project.errors import Unusable
from tfmigrate.project.writing import Change
from tfmigrate.transforms import bundling

_USES = re.compile(r"tensorflow|(?:from|import) keras\b")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +(\w+)")
_OLD_SHEBANG = re.compile(r"(?m)\A#! *\S*?(?:/env +|/)python(?:2(?:\.\d)?|3\.(?:\d|10))(?= *$)")
_LISTS = (Kind.REQUIREMENTS, Kind.SETUP_PY, Kind.INI, Kind.TOML, Kind.YAML)


def in_source(path: str, before: str, new: str) -> tuple[str, list[Finding]]:
    """A script's first line, and a notebook's install lines. `new` is the migrated form of `before`."""
    if not (path.endswith(".ipynb") and "tensorflow" in new and "run_cell(" in new):
        return _OLD_SHEBANG.sub("#!/usr/bin/env python3", new), []
    from tfmigrate.project.dependencies import notebook_lines  # `packaging` is slow to import.

    return notebook_lines.edited(path, before, new, _needed_by(before, new) if " install" in new else ())


def _needed_by(old: str, new: str) -> list[str]:
    return known.newly_needed(
        [(old, new), *(("", code) for code in bundling.support_files([new], has_tf_keras=True).values())]
    )


def update(
    sources: Sources,
    files: Sequence[str],
    programs: list[Program],
    changes: dict[str, Change],
    copied: Sequence[Change],
    subpackages: set[str],
) -> set[str]:
    """Adds to `programs` and `changes`, and returns the newly needed packages that the project now lists.

    Pins only move when code that uses TensorFlow does. `copied` is the support code.
    """
    pairs = {path: (sources.loaded[path].text, new) for program in programs for path, new in program.texts.items()}
    migrated = {folder for path, (old, _) in pairs.items() if _USES.search(old) for folder in _above(path)}
    if not migrated:
        return set()
    support = [("", change.new.decode()) for change in copied if change.new != change.old]
    needed = known.newly_needed([*pairs.values(), *support])
    untouchable = {path for program in programs if program.status == Status.SKIPPED for path in program.files}
    kinds = {path: kind for path in files if (kind := kind_of(path)) and path not in untouchable}
    listed = _Update(sources, programs, changes, subpackages, needed, migrated).edit_all(kinds)
    for note in list(_unlisted_notes(sources, programs, set(needed) - listed)):
        _attach(programs, note.path, [note])
    return listed


def _above(path: str) -> Sequence[PurePosixPath]:
    return PurePosixPath(path).parents


@dataclass
class _Update:
    sources: Sources
    programs: list[Program]
    changes: dict[str, Change]
    subpackages: set[str]
    needed: list[str]
    # The folders with migrated code in or below them.
    migrated: set[PurePosixPath]

    def edit_all(self, kinds: dict[str, Kind]) -> set[str]:
        """Returns the needed packages that some file now lists."""
        listed: set[str] = set()
        for path, kind in kinds.items():
            try:
                new, notes = self._edit(path, kind)
                listed |= {name for name in self.needed if kind in _LISTS and known.is_listed(name, new)}
            except (UnicodeError, Unusable) as error:
                cause = error.cause if isinstance(error, Unusable) else f"The file cannot be decoded: {error}."
                notes = [Finding(path, getattr(error, "line", 1), "TFM121", cause, _by_hand(self.needed))]
                if kind in (Kind.YAML, Kind.COMMANDS) and not re.search("(?i)conda|env|docker", path):
                    continue  # Most of these install nothing.
            if notes or path in self.changes:
                _attach(self.programs, path, notes)
        return listed

    def _edit(self, path: str, kind: Kind) -> tuple[str, list[Finding]]:
        from tfmigrate.project.dependencies import editing, lifting  # YAML and `packaging` are slow to import.

        if kind is Kind.SETUP_PY and path not in self.sources.loaded:
            return "", []
        data = read(self.sources.tree.root, path)
        before = self.changes[path].new if path in self.changes else data
        # PowerShell's `pip freeze > requirements.txt` writes UTF-16, and pip reads it.
        wide = text.utf16_of(before)
        before = before.decode(wide).encode() if wide else before
        old = text.decode(before)
        if "tensorflow" not in old.lower() and not self._serves_migrated_code(path):
            return "", []
        new, notes = editing.edited(path, kind, old, lifting.Lifter(self.needed, self._imported), self.subpackages)
        if new != old:
            after = text.encode(new, before)
            self.changes[path] = Change(path, data, after.decode().encode(wide) if wide else after)
        return new, notes

    def _serves_migrated_code(self, path: str) -> bool:
        """A file belongs to the nearest folder with Python code in or below it, which may be another service's."""
        return next(folder for folder in _above(path) if folder in self._with_code) in self.migrated

    @cached_property
    def _with_code(self) -> set[PurePosixPath]:
        return {folder for path in self.sources.loaded for folder in _above(path)}

    @cached_property
    def _imported(self) -> set[str]:
        return {name.lower() for source in self.sources.loaded.values() for name in _IMPORT.findall(source.text)}


def _unlisted_notes(sources: Sources, programs: list[Program], names: set[str]) -> Iterator[Finding]:
    """Names each package once, at the first file that needs it."""
    for path, new in (pair for program in programs for pair in program.texts.items()):
        if not names:
            return
        for name in sorted(names.intersection(_needed_by(sources.loaded[path].text, new))):
            names = names - {name}
            cause = f"The migrated code needs `{name}`, which TensorFlow does not install."
            yield Finding(path, 1, "TFM124", cause, f'Run `pip install "{known.pinned(name)}"`.')


def _by_hand(needed: Sequence[str]) -> str:
    return f"Require {', '.join([known.TENSORFLOW, *map(known.pinned, needed)])} by hand."


def _attach(programs: list[Program], path: str, notes: list[Finding]) -> None:
    for index, program in enumerate(programs):
        if path in program.files:
            programs[index] = replace(program, findings=sorted([*program.findings, *notes]))
            return
    programs.append(Program([path], [], Status.NATIVE, findings=notes))
