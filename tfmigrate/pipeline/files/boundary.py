"""Finds imports that cross the edge of what is migrated, where a program may not be whole."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from tfmigrate.core.findings import Finding, Status
from tfmigrate.pipeline.files.sources import SUFFIXES, Sources
from tfmigrate.project import stamps, syntax
from tfmigrate.project.tree import crosses_link

# Files that are left out may not parse. In a notebook's JSON, a line of code follows a quote.
_IMPORT = re.compile(r'(?m)^[ \t"]*(?:from +(\.*)([\w.]*) +import +\(?([\w, ]+)|import +([\w.]+))')
_USES_TENSORFLOW = re.compile(r"(?:import|from) +tensorflow\b")


class Boundary:
    def __init__(self, sources: Sources, found: Sequence[str], single_file: str | None) -> None:
        self._sources = sources
        self._found = set(found)
        self._single_file = single_file

    def _peek(self, path: str) -> str:
        """Empty for what cannot be read, is outside the tree, or is ours."""
        file = (self._sources.tree.root / path).resolve()
        if not (file.is_relative_to(self._sources.tree.root) and os.access(file, os.R_OK) and file.is_file()):
            return ""
        with open(file, "rb") as stream:
            data = stream.read(syntax.MAX_SOURCE_BYTES)
        return "" if stamps.is_stamped(data) else data.decode(errors="replace")

    def _why_left_out(self, path: str) -> str:
        if path in self._sources.skipped:
            return "is skipped"
        if crosses_link(self._sources.tree.root, path):
            return "is reached through a link"
        return "is excluded" if self._sources.tree.excludes(path) else f"is not imported by {self._single_file}"

    @cached_property
    def _outside_importers(self) -> dict[str, set[str]]:
        candidates = self._found | set(self._sources.skipped)
        if self._single_file:
            candidates |= set(os.listdir(self._sources.tree.root))
        importers = defaultdict(set)
        for path in candidates - set(self._sources.loaded):
            for dots, module, names, plain in _IMPORT.findall(self._peek(path)) if path.endswith(SUFFIXES) else ():
                if plain or dots or module:
                    members = tuple(re.findall(r"\w+", names))
                    statement = syntax.Import(plain or module, members, len(dots), 1, required=False)
                    for file in self._sources.modules.resolve(path, statement):
                        importers[file].add(path)
        return importers

    def findings(self, files: Sequence[str], changed: set[str]) -> Iterator[Finding]:
        for path in files:
            for file, statement in self._sources.imported[path].items():
                if file not in self._sources.loaded and _USES_TENSORFLOW.search(self._peek(file)):
                    cause = f"This imports {file}, which uses TensorFlow but {self._why_left_out(file)}."
                    advice = f"Migrate {file} together with this file, or by hand."
                    yield Finding(path, statement.line, "TFM106", cause, advice, Status.MANUAL)
        for path in sorted(changed):
            for importer in sorted(self._outside_importers.get(path, ())):
                cause = f"{importer} imports this file, which changes, but {self._why_left_out(importer)}."
                yield Finding(path, 1, "TFM107", cause, f"Migrate both together, or update {importer} by hand.")
            if path not in self._found:
                reason = (
                    f"{self._single_file} needs it" if self._single_file else "it is imported, though git ignores it"
                )
                cause = f"This file is migrated too, because {reason}."
                yield Finding(path, 1, "TFM108", cause, "Pass --exclude to leave it as it is.")
