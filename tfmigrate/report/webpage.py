"""The HTML report: one page that carries its data, style and script, and builds each diff when it is opened."""

import base64
import difflib
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tfmigrate import __version__
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.project.writing import Change
from tfmigrate.report import codes, patch
from tfmigrate.report.escaping import printable
from tfmigrate.report.survey import TRACED_ONCE, TRACED_ONCE_NOTE, Survey, form_of, is_program, name_of, proof_of

_ASSETS = Path(__file__).with_name("assets")
_CONTEXT = 3
_PLACES_PER_BLOCKER = 3

# Whether the lines differ, the old line's number and text, and the new line's. A missing side has number 0.
Row = tuple[bool, int, str, int, str]


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        for offset in range(max(old_end - old_start, new_end - new_start)):
            left, right = old_start + offset, new_start + offset
            old_side = (left + 1, printable(old[left])) if left < old_end else (0, "")
            new_side = (right + 1, printable(new[right])) if right < new_end else (0, "")
            yield (tag != "equal", *old_side, *new_side)


class _Page:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._changes = {change.path: change for change in (*survey.applied, *survey.pending)}
        self._applied = {change.path for change in survey.applied}

    def data(self) -> dict[str, Any]:
        survey = self._survey
        advice, command = survey.next_step()
        in_programs = {path for program in survey.programs for path in program.files}
        added = [path for path in sorted(self._changes) if path not in in_programs]
        programs = sorted(
            survey.programs, key=lambda program: (not is_program(program), program.status == Status.NATIVE)
        )
        blockers = [
            {
                "code": blocker.code,
                "programs": blocker.programs,
                "lines": blocker.lines,
                "places": [printable(str(survey.locate(f))) for f in blocker.findings[:_PLACES_PER_BLOCKER]],
            }
            for blocker in survey.blockers
        ]
        return {
            "version": __version__,
            "project": printable(survey.root.name if survey.given.is_dir() else survey.given.name),
            "headline": survey.headline(),
            "counts": survey.counts,
            "sizes": survey.sizes,
            "advice": advice,
            "command": command and printable(command),
            "blockers": blockers,
            "titles": {code: codes.title(code) for code in sorted({finding.code for finding in survey.findings})},
            "checks": [asdict(check) for check in survey.verdicts.checks] if survey.verdicts else [],
            "programs": [self._program(program) for program in programs if self._has_content(program)],
            "added": [self._file(path, []) for path in added],
        }

    def _has_content(self, program: Program) -> bool:
        return bool(is_program(program) or program.findings or self._changes.keys() & program.files)

    def _program(self, program: Program) -> dict[str, Any]:
        findings = defaultdict(list)
        for finding in program.findings:
            findings[finding.path].append(finding)
        paths = sorted({*findings, *(path for path in program.files if path in self._changes)})
        steps = {
            (step.path, step.qualname): [
                step.qualname,
                ", ".join(p.name for p in step.parameters),
                ", ".join(r.name for r in step.results),
            ]
            for run in program.runs
            for step in run.steps
        }
        return {
            "name": printable(name_of(program)),
            "status": program.status if is_program(program) else "file",
            "form": form_of(program),
            "proof": printable(proof_of(program)),
            "note": TRACED_ONCE_NOTE if program.form == TRACED_ONCE else "",
            "codes": sorted({finding.code for finding in program.findings}),
            "paths": [printable(path) for path in program.files],
            "files": [self._file(path, findings[path]) for path in paths],
            "variables": [
                [v.tf1_name or "(named at run time)", v.owner, printable(v.origin.path)] for v in program.variables
            ],
            "steps": list(steps.values()),
            "signatures": [[s.name, s.change, printable(s.place.path)] for s in program.signature_changes],
        }

    def _file(self, path: str, findings: list[Finding]) -> dict[str, Any]:
        change = self._changes.get(path)
        skipped = any(finding.status == Status.SKIPPED for finding in findings)
        data = b"" if change or skipped else self._survey.current(path) or b""
        change = change or Change(path, data, data)
        # Findings point into the file as it is now, which is the new side once it has been rewritten.
        side = 3 if path in self._applied else 1
        unplaced = [(self._survey.locate(finding), finding) for finding in findings]
        parts, added, removed = [], 0, 0
        for cell, old, new in patch.readable_parts(path, change.old or b"", change.new):
            rows = list(_rows(old.split("\n")[:-1], new.split("\n")[:-1]))
            index_of = {row[side]: index for index, row in enumerate(rows)}
            notes = defaultdict(list)
            for place, finding in list(unplaced):
                if place.cell == cell and (index := index_of.get(place.cell_line or place.line)) is not None:
                    notes[index].append(self._finding(finding))
                    unplaced.remove((place, finding))
            marked = [index for index, row in enumerate(rows) if row[0] or index in notes]
            near = {index + offset for index in marked for offset in range(-_CONTEXT, _CONTEXT + 1)}
            if near:
                shown = [[index, *row, notes.get(index, 0)] for index, row in enumerate(rows) if index in near]
                parts.append({"cell": cell, "rows": shown})
            added += sum(bool(row[0] and row[3]) for row in rows)
            removed += sum(bool(row[0] and row[1]) for row in rows)
        findings_above = [self._finding(finding) for _, finding in unplaced]
        return {"path": printable(path), "added": added, "removed": removed, "parts": parts, "findings": findings_above}

    def _finding(self, finding: Finding) -> dict[str, str]:
        place = str(self._survey.locate(finding))
        texts = {"place": place, "cause": finding.cause, "advice": finding.advice}
        return {"code": finding.code, "status": finding.status} | {key: printable(text) for key, text in texts.items()}


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def as_html(survey: Survey) -> str:
    style, script = ((_ASSETS / name).read_text("utf-8") for name in ("report.css", "report.js"))
    data = json.dumps(_Page(survey).data(), separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}">
<title>Migration report</title>
<style>{style}</style>
<main><noscript>This report needs JavaScript. <code>tfmigrate report</code> prints the same as text.</noscript></main>
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</html>
"""
