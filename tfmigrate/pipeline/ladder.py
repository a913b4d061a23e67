"""Takes one program to the highest rung that is certain."""

import os
from collections.abc import Callable

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.core.target import Target
from tfmigrate.pipeline import graph_files
from tfmigrate.pipeline.job import Job
from tfmigrate.pipeline.rungs import compat, native, set_aside, traced

# Given the findings of the rungs above, it returns the migrated program, or the findings to hand further down.
Rung = Callable[[Job, list[Finding]], Program | list[Finding]]

# From the top. Below them lies `compat`, which takes every program.
RUNGS: list[tuple[Target, Rung]] = [
    (Target.NATIVE, native.attempt),
    (Target.TRACED, traced.attempt),
]

_REPORT_IT = "This is a fault in tfmigrate. Please report it, with the program if you can."


def climb(job: Job) -> Program:
    try:
        return graph_files.with_notes(job, _highest(job))
    except Exception as error:
        fault = _fault(job, error, "tfmigrate failed on this program ({}), and left it as it was.", Status.SKIPPED)
        return Program(job.members.files, job.members.entry_points, Status.SKIPPED, findings=[fault])


def _highest(job: Job) -> Program:
    if traced.is_traced(job):
        return traced.again(job)
    # Code with nothing of TensorFlow 1 in it has no graph to analyse, and no use for `compat.v1`.
    target = job.project.options.target if job.uses_tf1 else Target.NATIVE
    findings: list[Finding] = []
    setbacks = {each.rung: each.finding for each in job.project.options.setbacks if each.program in job.sources}
    for name, attempt in RUNGS:
        if name in setbacks:
            findings = [*findings, setbacks[name]]
        elif target.allows(name):
            result = _guarded(name, attempt, job, findings)
            if isinstance(result, Program):
                return result
            findings = result
    floor = compat.migrate(job, findings)
    return (target is Target.NATIVE and not setbacks and set_aside.native_in_part(job, floor, findings)) or floor


def _guarded(name: Target, attempt: Rung, job: Job, findings: list[Finding]) -> Program | list[Finding]:
    """A fault of ours on one rung does not cost the program those below."""
    try:
        return attempt(job, findings)
    except Exception as error:
        return [*findings, _fault(job, error, f"tfmigrate failed on the {name} form ({{}}).", Status.COMPAT)]


def _fault(job: Job, error: Exception, cause: str, status: Status) -> Finding:
    if os.environ.get("TFMIGRATE_DEBUG"):
        raise error
    cause = cause.format(f"{type(error).__name__}: {error}")
    return Finding(job.members.files[0], 1, "TFM300", cause, _REPORT_IT, status)
