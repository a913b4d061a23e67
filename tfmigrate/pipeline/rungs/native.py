"""The top rung: Keras code that runs eagerly, where that is certain to compute the same."""

import difflib
from dataclasses import replace

from tfmigrate.core.blocked import Blocked
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline import checks, graph_files, old_frameworks
from tfmigrate.pipeline.job import Job
from tfmigrate.transforms import api
from tfmigrate.transforms.native import Choices, Lowered, check, lower
from tfmigrate.transforms.native.advice import ADVICE

# Removed names of other libraries, which `compat.v1` would not bring back.
_NOT_HELPED_BY_COMPAT = "TFM4"
_KERAS_MODEL_FORMS = (1, 2, 3)
# A program that its names keep from this rung is followed only for the report, which is not worth a long wait.
_MOST_LINES_TO_SURVEY = 5000


def attempt(job: Job, above: list[Finding]) -> Program | list[Finding]:
    findings = [*above, *job.api_findings(), *old_frameworks.findings(job), *graph_files.blockers(job)]
    if not job.has_graph and worst(*(finding.status for finding in findings)) is Status.COMPAT:
        return findings
    try:
        if not any(map(blocks, findings)):
            program = _plainest(job, findings)
            # What is left of Keras 2 runs only once a lower rung has sent it to tf-keras.
            return findings if program.status is Status.COMPAT else program
        if job.has_graph and sum(text.count("\n") for text in job.sources.values()) <= _MOST_LINES_TO_SURVEY:
            members, project = job.members, job.project
            check(project.modules, project.sources, members.files, members.entry_points)
    except Blocked as blocked:
        named = {(finding.path, finding.line) for finding in findings if blocks(finding)}
        by_line = {(each.path, each.line): each for each in reversed([blocked, *blocked.others])}
        findings += [_finding(each) for line, each in reversed(by_line.items()) if line not in named]
    return findings


def blocks(finding: Finding) -> bool:
    return finding.status not in (Status.NATIVE, Status.PARTIAL) and not finding.code.startswith(_NOT_HELPED_BY_COMPAT)


def _plainest(job: Job, findings: list[Finding]) -> Program:
    """With a Keras model that owns the state or, if that fails a check, with the weight store."""
    program, stale = _rewritten(job, findings, keras_model=True)
    try:
        return _checked(job, program, stale)
    except Blocked:
        if program.form not in _KERAS_MODEL_FORMS:
            raise
        return _checked(job, *_rewritten(job, findings, keras_model=False))


def _rewritten(job: Job, findings: list[Finding], keras_model: bool) -> tuple[Program, dict[str, list[str]]]:
    """The graph goes first, and then the TensorFlow 1 names that are left. Also gives the comments that may go."""
    project, members = job.project, job.members
    lowered = Lowered(job.sources)
    if job.has_graph:
        start = Choices(keras_model=keras_model, jit=project.options.jit)
        lowered = lower(project.modules, project.sources, members.files, members.entry_points, start, job.interpreter)
    if project.options.stock_keras:
        lowered = _with_stock_keras(job, lowered)
    texts = {}
    for path, text in lowered.texts.items():
        near = project.neighbourhoods[path]
        rewritten = api.rewrite_native(
            path,
            text,
            assume_tf1=job.is_tf1[path],
            had_graph=bool(lowered.form),
            imported=near.imported,
            inherited=near.inherited,
            borrowed=near.borrowed,
            tree=job.trees[path] if text == job.sources[path] else None,
        )
        for left in filter(blocks, rewritten.findings):
            raise Blocked(path, _original_line(job.sources[path], text, left.line), "TFM308", left.cause)
        texts[path] = rewritten.text
        if lowered.form and all(left.code != "TFM410" for left in rewritten.findings):  # the graph pass had a cure
            findings = [found for found in findings if (found.path, found.code) != (path, "TFM410")]
    findings = sorted([*findings, *lowered.notes])
    status = worst(*(finding.status for finding in findings))
    program = Program(members.files, members.entry_points, status, lowered.form, findings, texts=texts)
    program = replace(program, runs=lowered.runs, variables=lowered.variables)
    return replace(program, signature_changes=lowered.signature_changes), lowered.stale_comments


def _with_stock_keras(job: Job, lowered: Lowered) -> Lowered:
    from tfmigrate.transforms.native import stock  # Most runs do not need it.

    files = {path: stock.File(path, job.trees[path], text, job.inherited(path)) for path, text in lowered.texts.items()}
    index = job.interpreter.follow(job.project.modules, job.members.entry_points) if job.has_graph else None
    texts, notes = stock.use_stock(files, index, lowered.form)
    return replace(lowered, texts=texts, notes=[*lowered.notes, *notes])


def _checked(job: Job, program: Program, stale: dict[str, list[str]]) -> Program:
    """Keeps the texts that changed, once they are known to compile and to have all their comments."""
    program.texts = {path: text for path, text in program.texts.items() if text != job.sources[path]}
    for fault in checks.damage(job.sources, program.texts, stale):
        raise Blocked(fault.path, 1, "TFM300", f"the native form {fault.cause}")
    for fault in checks.dangling(job.trees, program.texts) if program.runs else ():
        old = job.sources[fault.path]
        line = _original_line(old, program.texts.get(fault.path, old), fault.line)
        raise Blocked(fault.path, line, "TFM304", f"once the graph has moved, this {fault.cause}")
    return program


def _finding(blocked: Blocked) -> Finding:
    cause = blocked.cause[0].upper() + blocked.cause[1:].rstrip(".") + "."
    return Finding(
        blocked.path, blocked.line, blocked.code, cause, blocked.advice or ADVICE[blocked.code], Status.COMPAT
    )


def _original_line(old: str, new: str, line: int) -> int:
    """The line that has the same text, or else the one most like it."""
    wanted, lines = new.split("\n")[line - 1].strip(), [text.strip() for text in old.split("\n")]
    return lines.index(difflib.get_close_matches(wanted, lines, 1, 0)[0]) + 1
