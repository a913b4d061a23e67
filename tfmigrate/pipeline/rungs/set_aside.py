"""Scripts that are given up, so that the rest of a program which cannot run on `compat.v1` may be native."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.core.walking import first_line
from tfmigrate.pipeline.job import Job
from tfmigrate.pipeline.programs import Members
from tfmigrate.pipeline.rungs import native

_MOST_ATTEMPTS = 5
_CAUSE = "This file is still TensorFlow 1 code, and the rest of its program is now native."
_ADVICE = "Port it by hand, or undo the rewrite, remove what blocked it and rewrite again."


def native_in_part(job: Job, floor: Program, findings: list[Finding]) -> Program | None:
    """The native form of the scripts that no blocker touches, if they could not run on `compat.v1` either."""
    blockers = list(filter(native.blocks, findings))
    broken = {finding.path for finding in floor.findings if finding.status is Status.MANUAL}
    for _ in range(_MOST_ATTEMPTS if broken else 0):
        rest = _without(job.members, (blocker.path for blocker in blockers), job.project.modules, job.sources)
        if not rest or broken.isdisjoint(rest.files):
            return None
        result = native.attempt(job.narrowed(rest), [])
        if isinstance(result, Program):
            return _with_the_others_stopped(job, result, blockers)
        blockers += filter(native.blocks, result)
    return None


def _with_the_others_stopped(job: Job, part: Program, blockers: list[Finding]) -> Program:
    findings, texts = [*part.findings, *(replace(f, status=Status.PARTIAL) for f in blockers)], dict(part.texts)
    for path in (path for path in job.members.files if path not in part.files):
        texts[path], finding = _stopped(path, job.sources[path], job.trees[path])
        findings.append(finding)
    status, files, entry_points = worst(*(f.status for f in findings)), job.members.files, job.members.entry_points
    return replace(part, files=files, entry_points=entry_points, status=status, findings=sorted(findings), texts=texts)


def _without(members: Members, blocked: Iterable[str], modules: Modules, sources: Mapping[str, str]) -> Members | None:
    """What is left without the entry points that load a blocked file. None if that is the smaller part."""
    paths = set(blocked)
    entries = [entry for entry in members.entry_points if paths.isdisjoint(modules.closure(entry))]
    kept = modules.closure(*entries)
    if sum(len(sources[path]) * (1 if path in kept else -1) for path in members.files) <= 0:
        return None
    return Members([path for path in members.files if path in kept], entries, members.helpers)


def _stopped(path: str, text: str, tree: ast.Module) -> tuple[str, Finding]:
    """The file as it was, but for a first statement that says why it cannot run."""
    lines, first = text.split("\n"), _first_statement(tree)
    line = first_line(first) if first else len(lines)
    lines.insert(line - 1, f'# TODO(tfmigrate): {_ADVICE}\nraise NotImplementedError("{_CAUSE}")')
    return "\n".join(lines), Finding(path, line, "TFM312", _CAUSE, _ADVICE, Status.PARTIAL)


def is_stopped(tree: ast.Module) -> bool:
    first = _first_statement(tree)
    return isinstance(first, ast.Raise) and _CAUSE in ast.unparse(first)


def _first_statement(tree: ast.Module) -> ast.stmt | None:
    body = tree.body[ast.get_docstring(tree) is not None :]
    return next((statement for statement in body if getattr(statement, "module", "") != "__future__"), None)
