"""Loads a project's Python files and notebooks as Python 3 text."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.core.findings import Finding, Status
from tfmigrate.project import stamps, syntax, text
from tfmigrate.project.errors import Unusable
from tfmigrate.project.modules import ModuleFiles, added_to_path, reachable
from tfmigrate.project.notebooks import magics
from tfmigrate.project.notebooks.notebook import Notebook
from tfmigrate.project.settings import Settings
from tfmigrate.project.tree import Tree, crosses_link
from tfmigrate.transforms.api import tensorflow_0
from tfmigrate.transforms.api.early_flags import EarlyFlags
from tfmigrate.transforms.libraries.python2 import (
    after_python2,
    conversion,
    division,
    division_helper,
    late_globals,
    old_habits,
)
from tfmigrate.transforms.libraries.value_flow import ValueFlow

SUFFIXES = (".py", ".ipynb")
_REPORT_IT = "This is a fault in tfmigrate. Please report it, with the file if you can."
_DIVISION = "In Python 2 this `/` rounded down if both sides were integers. In Python 3 it does not."


def as_text(path: str, data: bytes) -> str:
    """The text that line numbers refer to. For a notebook, all its code cells."""
    return Notebook(data).text if path.endswith(".ipynb") else text.decode(data)


@dataclass
class Source:
    path: str
    data: bytes
    original: str
    # The same as `original`, unless that is for Python 2 or TensorFlow 0.x.
    text: str
    tree: ast.Module
    python2_syntax: bool
    python2_names: bool
    is_converted: bool = False
    is_only_python2: bool = False
    # The line and the code of each.
    unsure_divisions: list[tuple[int, str]] = field(default_factory=list)
    # About code for TensorFlow 0.x.
    upgrades: list[Finding] = field(default_factory=list)

    @cached_property
    def imports(self) -> list[syntax.Import]:
        return syntax.imports(self.tree)

    def change(self, new: str) -> None:
        if new != self.text:
            self.text, self.tree = new, syntax.parse(new)
            self.imports = syntax.imports(self.tree)

    def with_divisions(self, new: str, inline: bool = False) -> tuple[str, list[Finding]]:
        """Takes a later form of the text. The findings are for the unsure divisions that it leaves as they are."""
        unsure = {code for _, code in self.unsure_divisions if self.is_only_python2}
        new, settled = division_helper.at_run_time(self.path, new, unsure, inline)
        lines = {line for line, code in self.unsure_divisions if code not in settled}
        return new, [
            Finding(self.path, n, "TFM111", _DIVISION, "Write `//` if both sides are integers.") for n in lines
        ]

    def notes(self) -> list[Finding]:
        notes = []
        if self.is_converted:
            advice = "Check code that mixes text and bytes, or relies on `round`, `random` or the order of a dict."
            notes.append(Finding(self.path, 1, "TFM110", "The file is converted from Python 2.", advice))
        return notes + self.upgrades

    def encode(self, new: str) -> bytes:
        if new == self.original:
            return self.data
        return Notebook(self.data).with_text(new) if self.path.endswith(".ipynb") else text.encode(new, self.data)


def read(root: Path, path: str) -> bytes:
    try:
        limit = syntax.MAX_NOTEBOOK_BYTES if path.endswith(".ipynb") else syntax.MAX_SOURCE_BYTES
        syntax.check_size(os.path.getsize(root / path), limit)
        return (root / path).read_bytes()
    except OSError as error:
        raise Unusable("TFM101", f"The file cannot be read: {error.strerror}.", "Check its permissions.") from error


def _parsed(path: str, data: bytes) -> Source:
    original = as_text(path, data)
    syntax.check_size(len(original), syntax.MAX_SOURCE_BYTES)
    renamed = original
    try:
        parsable, tree = original, syntax.parse(original)
    except SyntaxError:
        renamed = conversion.without_new_keywords(original)
        try:
            parsable, tree = renamed, syntax.parse(renamed)
        except SyntaxError as error:
            parsable = conversion.fix_syntax(renamed, error)
            tree = syntax.parse(parsable)
    syntax.check_nesting(tree, parsable)
    old_names = conversion.uses_removed_names(parsable, tree) or (
        not conversion.is_written_for_both(parsable) and old_habits.shows(parsable, tree)
    )
    return Source(path, data, original, parsable, tree, parsable != renamed, old_names)


def skipped_finding(path: str, reason: Unusable) -> Finding:
    return Finding(path, reason.line, reason.code, reason.cause, reason.advice, Status.SKIPPED)


class Sources:
    """The files that were asked for, and every module of the project that they import."""

    def __init__(self, tree: Tree, wanted: list[str]) -> None:
        self.tree = tree
        self.modules = ModuleFiles(tree.root)
        self.loaded: dict[str, Source] = {}
        self.skipped: dict[str, Finding] = {}
        # For each loaded file, the project's files that it imports, with the statement that does.
        self.imported: dict[str, dict[str, syntax.Import]] = {}
        reachable(wanted, self._load)
        self.loaded = dict(sorted(self.loaded.items()))
        self._convert_python2()
        flags = EarlyFlags(source.text for source in self.loaded.values())
        for path, source in list(self.loaded.items()):
            with self._guarded(path):
                if source.is_converted or "tensorflow" in source.text:
                    source.change(conversion.with_even_indentation(source.text))
                source.change(late_globals.moved_up(source.text))
                source.change(flags.upgraded(path, source.text, source.tree))
                upgraded = tensorflow_0.upgraded(path, source.text, source.tree)
                source.change(upgraded.text)
                source.upgrades = upgraded.findings

    def _load(self, path: str) -> list[str]:
        if self.tree.excludes(path) or crosses_link(self.tree.root, path):
            return []
        with self._guarded(path):
            if not stamps.is_stamped(data := read(self.tree.root, path)):
                self.loaded[path] = _parsed(path, data)
        if not (source := self.loaded.get(path)):
            return []
        found = self.imported[path] = {}
        added = added_to_path(source.text, source.tree)
        for statement in sorted(source.imports, key=lambda statement: not statement.required):
            for file in self.modules.resolve(path, statement, added):
                found.setdefault(file, statement)
        return list(found)

    def needs(self, path: str) -> list[str]:
        return [file for file in self.imported[path] if file in self.loaded]

    def _needs_for_python2(self, path: str) -> list[str]:
        return [file for file in self.needs(path) if not conversion.is_written_for_both(self.loaded[file].text)]

    def _may_be_python2(self, path: str) -> bool:
        source = self.loaded[path]
        return not (
            conversion.is_written_for_both(source.text) or conversion.may_be_for_python3(source.text, source.tree)
        )

    def _convert_python2(self) -> None:
        """Python 2 ran the files that Python 3 cannot load, those that import them, and perhaps all they import."""
        importers = defaultdict(list)
        for path, imported in self.imported.items():
            for file, statement in imported.items():
                if statement.required:
                    importers[file].append(path)
        old = (s.path for s in self.loaded.values() if s.python2_syntax or conversion.needs_gone_module(s.imports))
        certain = reachable(old, importers.__getitem__)
        # A line that only Python 2 can run may be one that never runs, so it says less of the files around it.
        shown = {source.path for source in self.loaded.values() if source.python2_names}
        around = reachable(reachable(shown, importers.__getitem__), self._needs_for_python2)
        likely = reachable(certain, self._needs_for_python2) | shown | set(filter(self._may_be_python2, around))
        ported = {
            path for path, s in self.loaded.items() if shown - certain and conversion.looks_ported(s.text, s.tree)
        }
        keep_next = bool(likely) and any(re.search(r"def next\(self", s.text) for s in self.loaded.values())
        in_package = {
            file
            for path in likely
            for file, statement in self.imported[path].items()
            if os.path.dirname(file) != os.path.dirname(path) and not statement.level
        }
        for path in sorted(likely):
            source = self.loaded[path]
            package_file = str(self.tree.root / path) if path in in_package else None
            with self._guarded(path):
                is_for_both = path not in certain and conversion.is_written_for_both(source.text)
                lazy = is_for_both and not old_habits.shows(source.text, source.tree)
                new = conversion.fix_names(
                    source.text, certain=path in certain, lazy=lazy, keep_next=keep_next, package_file=package_file
                )
                source.change(after_python2.finished(path, new))
                if path in certain or not conversion.may_be_for_python3(source.text, source.tree):
                    source.change(after_python2.with_text_files(path, source.text))
        converted = [source for path, source in self.loaded.items() if path in likely]
        others = self.loaded.keys() - reachable(certain, self._needs_for_python2)
        certain |= self.loaded.keys() - reachable(others, self.needs)
        # With no sign of Python 3 anywhere in the program, such a line is taken at its word.
        for path in (shown & self.loaded.keys()) - certain:
            users = reachable([path], importers.__getitem__) & self.loaded.keys()
            program = [self.loaded[file] for file in reachable(users, self.needs)]
            if not any(source.path in ported for source in program):
                certain |= {source.path for source in program}
        self._follow_values(converted, certain)
        for source in converted:
            source.is_converted = source.text != source.original

    def _follow_values(self, converted: list[Source], certain: set[str]) -> None:
        """The rules that have to see all files. `certain` are those that only Python 2 ran."""
        if not converted:
            return
        if any("HParams" in source.text for source in self.loaded.values()):
            flow = ValueFlow(source_of(source.tree) for source in self.loaded.values())
            for source in converted:
                with self._guarded(source.path):
                    file = flow.file_of(source.tree)
                    source.change(after_python2.with_settings_as_dictionaries(source.path, source.text, file, flow))
        flooring = [source for source in converted if not conversion.has_future(source.text, "division")]
        if not flooring:
            return
        flow = ValueFlow(source_of(source.tree) for source in self.loaded.values())
        numbers = division.Numbers(flow, [source.tree for source in flooring if source.path in self.loaded])
        for source in (source for source in flooring if source.path in self.loaded):
            with self._guarded(source.path):
                source.is_only_python2 = source.path in certain
                new, unsure = division.fix(source.text, source.tree, numbers, certain=source.is_only_python2)
                source.unsure_divisions = [(each.lineno, division_helper.code_of(each)) for each in unsure]
                source.change(new)

    @contextmanager
    def _guarded(self, path: str) -> Iterator[None]:
        """A fault of ours in one file does not cost the others their migration."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, Unusable) and os.environ.get("TFMIGRATE_DEBUG"):
                raise
            cause = f"tfmigrate failed on this file ({type(error).__name__}: {error}), and left it as it was."
            reason = error if isinstance(error, Unusable) else Unusable("TFM300", cause, _REPORT_IT)
            self.skipped[path] = skipped_finding(path, reason)
            self.loaded.pop(path, None)


def python3_texts(root: Path, entry: str) -> dict[str, str]:
    """For each notebook and converted file that running `entry` loads, the text that the record's lines count in."""
    loaded = Sources(Tree(root, Settings(root)), [entry]).loaded
    texts = {path: source.with_divisions(source.text, inline=True)[0] for path, source in loaded.items()}
    changed = {path: new for path, new in texts.items() if new != loaded[path].original}
    return changed | {path: magics.skipped(new) for path, new in texts.items() if path.endswith(".ipynb")}
