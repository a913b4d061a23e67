"""The floor: only names change, and Sessions stay. It reads each file alone, so no analysis can block it."""

import ast
import re
from dataclasses import replace

from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline import checks, old_frameworks
from tfmigrate.pipeline.job import Job, Project
from tfmigrate.transforms.api.gone_names import raisers, raises_at_once
from tfmigrate.transforms.api.graph_mode import runs_in_compat
from tfmigrate.transforms.compat import Mode, rewrite_compat
from tfmigrate.transforms.compat.reach import always_reached
from tfmigrate.transforms.editing.plan import Rewritten

_GONE, _STOPS, _GONE_ELSEWHERE = "TFM203", "TFM212", "TFM401"
_RESTATED = ((_GONE, Status.MANUAL), (_GONE, Status.PARTIAL), ("TFM204", Status.MANUAL))


def migrate(job: Job, above: list[Finding]) -> Program:
    """`above` says why the program has no higher rung. It is empty if none was tried."""
    mode = Mode.of([job.source(path) for path in job.members.files])
    # Which of the removed names still cannot run, and at what cost, is for this rung to say.
    above = [finding for finding in above if (finding.code, finding.status) not in _RESTATED]
    findings = [*above, *(found for found in old_frameworks.findings(job) if found not in above)]

    def rewrite(path: str) -> Rewritten:
        old, tree, inherited = job.sources[path], job.trees[path], job.inherited(path)
        borrowed = {"tf", *job.project.neighbourhoods[path].borrowed}
        new = rewrite_compat(
            path,
            old,
            findings,
            assume_tf1=job.is_tf1[path],
            inherited=inherited,
            borrowed=borrowed,
            tree=tree,
            mode=mode,
        )
        for fault in checks.damage(job.sources, {path: new.text}) if new.text != old else ():
            raise ValueError(f"the new {fault.path} {fault.cause}")
        return new

    files = job.for_each(job.members.files, rewrite)
    texts = {path: new.text for path, new in files.items() if new.text != job.sources[path]}
    found = sorted({*findings, *(finding for new in files.values() for finding in new.findings)})
    stops = _stops(job, found)
    if confined := _confined_to_scripts(job, found):
        found = [replace(f, status=Status.COMPAT) if f.code == _GONE_ELSEWHERE else f for f in found]
        stops = confined | stops
    scripts = [stop for path, stop in stops.items() if not job.project.neighbourhoods[path].imported]
    doomed = bool(stops) and len(stops) == len(job.members.entry_points)
    status = worst(Status.MANUAL if doomed else Status.COMPAT, *(finding.status for finding in found))
    found = sorted({*found, *(stops.values() if doomed else scripts)})
    return Program(job.members.files, job.members.entry_points, status, findings=found, texts=texts)


def _stops(job: Job, findings: list[Finding]) -> dict[str, Finding]:
    """A finding for each script whose every run comes to a line that raises."""
    gone = {(finding.path, finding.line): finding for finding in findings if finding.code == _GONE}
    stops = {}
    for entry in job.members.entry_points if gone else ():
        sources = {path: job.source(path) for path in job.project.modules.closure(entry) if path in job.trees}
        for path, node in always_reached(entry, sources) if any(path in sources for path, _ in gone) else ():
            use = sources[path].references.get(node)
            if use and (found := gone.get((path, use.node.lineno))) and _raises(sources[path], use):
                cause = f"Every run of this script comes to line {found.line} of {path}, where {found.cause}"
                stops[entry] = Finding(
                    entry, found.line if path == entry else 1, _STOPS, cause, found.advice, Status.MANUAL
                )
                break
    return stops


def _confined_to_scripts(job: Job, findings: list[Finding]) -> dict[str, Finding]:
    """What another library removed stops only the scripts that hold it, if no other file imports them."""
    gone = {finding.path: finding for finding in reversed(findings) if finding.code == _GONE_ELSEWHERE}
    scripts = {path for path in job.members.entry_points if not job.project.neighbourhoods[path].imported}
    if not gone.keys() <= scripts or len(gone) == len(job.members.entry_points):
        return {}
    return {path: replace(finding, code=_STOPS) for path, finding in gone.items()}


def _raises(source: Source, use: Reference) -> bool:
    if package_of(use.name) != "tensorflow":
        return use in raisers(source) and use.name.endswith(".removed")
    return raises_at_once(use) and not runs_in_compat(relative(use.name))


def apart(program: Program) -> list[Program]:
    """A script that cannot run is a program of its own, so that the others keep their status."""
    stopped = {finding.path for finding in program.findings if finding.code == _STOPS}
    if not stopped or program.status is Status.MANUAL:
        return [program]
    return program.without(stopped)


def with_broken_helpers(programs: list[Program], project: Project) -> list[Program]:
    """A file without TensorFlow is migrated alone, but a line of it that raises also stops those that use it."""
    alone = (finding for program in programs if not program.entry_points for finding in program.findings)
    gone = [finding for finding in alone if finding.code == _GONE_ELSEWHERE]

    def is_used(finding: Finding, files: set[str]) -> bool:
        around = [part for part in project.modules.trees[finding.path].body if part.lineno <= finding.line][-1:]
        names = [part.name for part in around if isinstance(part, ast.FunctionDef | ast.ClassDef)]
        return all(sum(len(re.findall(rf"\b{name}\b", project.sources[path])) for path in files) > 1 for name in names)

    def marked(program: Program) -> Program:
        files = project.modules.closure(*program.entry_points)
        met = next((finding for finding in gone if finding.path in files and is_used(finding, files)), None)
        if not met:
            return program
        entry = next(path for path in program.entry_points if met.path in project.modules.closure(path))
        cause = f"This script raises if it comes to line {met.line} of {met.path}, where {met.cause}"
        findings = sorted([*program.findings, Finding(entry, 1, met.code, cause, met.advice, Status.PARTIAL)])
        return replace(program, status=worst(program.status, Status.PARTIAL), findings=findings)

    return list(map(marked, programs)) if gone else programs
