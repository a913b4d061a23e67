"""Joins a new analysis with the record of earlier rewrites, which knows what migrated code no longer shows."""

from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Place, Program, RunRecord
from tfmigrate.pipeline.files.rewrite_plan import Outcome
from tfmigrate.pipeline.files.sources import as_text
from tfmigrate.project.errors import Unusable
from tfmigrate.project.stored import originals, record, state
from tfmigrate.project.text import line_mapping
from tfmigrate.project.writing import Change

_LEFT_TO_DO = (b"TODO(tfmigrate)", b"NotImplementedError")


class History:
    """The record counts lines in the first originals. Reports count them in the files as they are now."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._record = record.load_whole(root) or record.Record()
        self._originals = originals.saved(root)
        self.current: Callable[[str], bytes | None] = cache(self._read)
        self._mapping: Callable[[str, bool], Callable[[int], int]] = cache(self._line_mapping)

    def _read(self, path: str) -> bytes | None:
        try:
            return (self.root / path).read_bytes()
        except OSError:
            return None

    def applied(self) -> list[Change]:
        now = {path: self.current(path) for path in self._originals}
        return [Change(path, self._originals[path], data) for path, data in sorted(now.items()) if data is not None]

    def _line_mapping(self, path: str, forward: bool) -> Callable[[int], int]:
        old = self._originals.get(path)
        try:
            texts = [as_text(path, old), as_text(path, self.current(path) or b"")] if old else ["", ""]
        except Unusable:
            texts = ["", ""]
        return line_mapping(*(texts if forward else reversed(texts)))

    def _moved(self, findings: Sequence[Finding], forward: bool) -> list[Finding]:
        return [replace(finding, line=self._mapping(finding.path, forward)(finding.line)) for finding in findings]

    def _in_originals(self, value: Any) -> Any:
        if isinstance(value, Place):
            return replace(value, line=self._mapping(value.path, False)(value.line))
        if isinstance(value, RunRecord):
            value = replace(value, end_line=self._mapping(value.place.path, False)(value.end_line))
        if isinstance(value, list | tuple):
            return type(value)(self._in_originals(item) for item in value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{f.name: self._in_originals(getattr(value, f.name)) for f in fields(value)})
        return value

    def is_intact(self, path: str) -> bool:
        data = self.current(path)
        return data is not None and state.digest(data) == self._record.digests.get(path)

    def _joined(self, outcome: Outcome) -> tuple[list[Program], list[Program]]:
        """The recorded programs that still stand, and all the others as they are now."""
        changing = {change.path for change in outcome.changes}
        recorded = [program for program in self._record.programs if program.status != Status.SKIPPED]
        settled = {
            path
            for program in recorded
            if all(path not in changing and self.is_intact(path) for path in program.files)
            for path in program.files
        }
        fresh = [program for program in outcome.programs if not settled.issuperset(program.files)]
        covered = {path for program in fresh for path in program.files}
        kept = [p for p in recorded if covered.isdisjoint(p.files) and settled.issuperset(p.files)]
        for program in recorded:
            files = [path for path in program.files if self.current(path) is not None]
            if files and covered.isdisjoint(files) and not settled.issuperset(program.files):
                # Edited since, and the analysis has nothing to say about it. It may not have looked.
                entry_points = [path for path in program.entry_points if path in files]
                fresh.append(Program(files, entry_points, program.status, findings=self._moved(program.findings, True)))
        recorded_by_file = {path: program for program in recorded for path in program.files}
        return kept, [self._inheriting(program, recorded_by_file) for program in fresh]

    def _inheriting(self, program: Program, recorded_by_file: dict[str, Program]) -> Program:
        earlier = list({id(p): p for path in program.files if (p := recorded_by_file.get(path))}.values())
        if not earlier or program.status == Status.SKIPPED:
            return program
        placed: Program = self._in_originals(program)
        still_open = [
            finding
            for old in earlier
            for finding in old.findings
            if finding.status in (Status.PARTIAL, Status.MANUAL)
            and any(mark in (self.current(finding.path) or b"") for mark in _LEFT_TO_DO)
        ]
        findings = sorted({*program.findings, *self._moved(still_open, forward=True)})
        status = worst(program.status, *(finding.status for finding in findings))
        forms = [p.form for p in (program, *earlier) if p.form and status in (Status.NATIVE, Status.PARTIAL)]
        inherited: dict[str, Any] = {
            name: list(dict.fromkeys(item for p in (*earlier, placed) for item in getattr(p, name)))
            for name in ("runs", "variables", "signature_changes")
        }
        return replace(program, findings=findings, status=status, form=max(forms, default=None), **inherited)

    def programs(self, outcome: Outcome) -> list[Program]:
        """Every program, with findings that point into the files as they are now."""
        kept, fresh = self._joined(outcome)
        return [*(replace(program, findings=self._moved(program.findings, forward=True)) for program in kept), *fresh]

    def next_programs(self, outcome: Outcome) -> list[Program]:
        """Every program as the next record has it."""
        kept, fresh = self._joined(outcome)
        # A verdict describes the whole tree that was run.
        kept = [replace(program, verified=[]) for program in kept] if outcome.changes else kept
        programs = [*kept, *(replace(p, findings=self._moved(p.findings, forward=False)) for p in fresh)]
        return sorted(programs, key=lambda program: program.entry_points or program.files)

    def next_record(self, outcome: Outcome) -> bytes:
        programs = self.next_programs(outcome)
        new = {change.path: change.new for change in outcome.changes}
        files = sorted({path for program in programs if program.status != Status.SKIPPED for path in program.files})
        return record.encoded(
            programs, {path: state.digest(new.get(path) or self.current(path) or b"") for path in files}
        )
