"""The middle rung: the floor's text, with steps in place of its Sessions."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import replace

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.groups import LEAVING_EAGER_MODE
from tfmigrate.analysis.tensorflow.names.neighbourhood import neighbours
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Place, Program
from tfmigrate.core.target import Target
from tfmigrate.pipeline import checks
from tfmigrate.pipeline.job import Job, Project
from tfmigrate.pipeline.rungs import compat, native
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.traced import Traced, rewrite_traced
from tfmigrate.transforms.traced.debugger import optional_wrappings, without_debugger
from tfmigrate.transforms.traced.index import Index
from tfmigrate.transforms.traced.untracing import untraced

_STAYS = "The program keeps its Sessions. Change this line and rewrite again to have steps in their place."


def attempt(job: Job, above: list[Finding]) -> Program | list[Finding]:
    if eager := [path for path in job.members.entry_points if job.source(path).enables_eager]:
        return [*above, *_eager_scripts(job, eager)]
    floor, members = compat.migrate(job, []), job.members
    texts = job.sources | floor.texts
    if floor.status is Status.MANUAL and any(map(_stops_the_graph, floor.findings)) or not _is_in_graph_mode(texts):
        return above
    inherited = {path: job.inherited(path) for path in texts}
    texts = {path: without_debugger(text, inherited[path]) for path, text in texts.items()}
    lines = _Lines(job, texts)
    traced = rewrite_traced(texts, job.project.modules, members.entry_points, inherited, job.is_tf1)
    if isinstance(traced, list):
        causes = {b.cause: lines.original(Place(b.path, b.line)) for b in reversed(traced)}
        return [*above, *(_finding(place, "TFM320", cause, _STAYS, Status.COMPAT) for cause, place in causes.items())]
    new = {path: text for path, text in traced.texts.items() if text != job.sources[path]}
    for fault in checks.damage(job.sources, new):
        raise ValueError(f"the new {fault.path} {fault.cause}")
    of_floor = [replace(f, status=Status.TRACED) if f.status is Status.COMPAT else f for f in floor.findings]
    said = {(finding.path, finding.line, finding.code) for finding in of_floor}
    others = [_restated(finding) for finding in above if (finding.path, finding.line, finding.code) not in said]
    findings = sorted({*others, *of_floor, *_notes(traced, lines), *_seeds(job), *_debuggers(job)})
    # A script that cannot run at all is set apart afterwards, with its finding.
    status = worst(Status.TRACED, *(f.status for f in findings if f.status is not Status.MANUAL))
    status = Status.MANUAL if floor.status is Status.MANUAL else status
    changes = [replace(change, place=lines.original(change.place)) for change in traced.signature_changes]
    return Program(members.files, members.entry_points, status, findings=findings, signature_changes=changes, texts=new)


def _stops_the_graph(finding: Finding) -> bool:
    """A name that another library removed needs a person on any rung."""
    return finding.status is Status.MANUAL and native.blocks(finding)


def is_traced(job: Job) -> bool:
    """Whether this is the output of an earlier rewrite."""
    return any(
        binding.target.endswith(f"{SUPPORT}.trace") for path in job.trees for binding in job.source(path).bindings
    )


def again(job: Job) -> Program:
    """Takes traced code on to the top rung, if what kept it from there is gone. Otherwise it stays as it is."""
    members = job.members
    index = Index({path: job.source(path) for path in job.trees}, job.project.modules, members.entry_points)
    uses = (use for source in index.files.values() for use in source.references.values())
    if old := next((use for use in uses if index.tf_name(use.node) in ("Session", "placeholder")), None):
        place, cause = Place(index.path(old.node), old.node.lineno), "this is TensorFlow 1 code in a traced program"
        finding = _finding(place, "TFM320", cause, "Undo the rewrite, and rewrite all of it again.", Status.MANUAL)
        return Program(members.files, members.entry_points, Status.MANUAL, findings=[finding])
    staying = Program(members.files, members.entry_points, Status.TRACED)
    if job.project.options.target is not Target.NATIVE:
        return staying
    try:
        texts = untraced(index, job.sources)
    except Blocked:
        return staying
    result = native.attempt(_with_texts(job, texts), [])
    lines = _Lines(job, texts)

    def placed(finding: Finding) -> Finding:
        return replace(finding, line=lines.original(Place(finding.path, finding.line)).line)

    if isinstance(result, list):
        return replace(staying, findings=sorted({_restated(placed(finding)) for finding in result}))
    new = {path: text for path, text in (texts | result.texts).items() if text != job.sources[path]}
    # Runs and variables point into text that the user never had.
    return replace(result, findings=sorted(map(placed, result.findings)), texts=new, runs=[], variables=[])


def _with_texts(job: Job, texts: dict[str, str]) -> Job:
    modules = Modules({**job.project.modules.trees, **{path: ast.parse(text) for path, text in texts.items()}})
    near = neighbours(modules.trees, modules.own_names)
    return Job(Project({**job.project.sources, **texts}, modules, near, job.project.options), job.members)


def _eager_scripts(job: Job, eager: list[str]) -> Iterator[Finding]:
    cause = "this script runs eagerly the files that other scripts build graphs with"
    advice = "Leave it out with `--exclude`, and rewrite again to have steps in place of the others' Sessions."
    for path in eager if len(eager) < len(job.members.entry_points) else ():
        uses = job.source(path).references.values()
        line = next(use.node.lineno for use in uses if use.name.endswith(".enable_eager_execution"))
        yield _finding(Place(path, line), "TFM320", cause, advice, Status.COMPAT)


def _is_in_graph_mode(texts: dict[str, str]) -> bool:
    """Code that ran eagerly has nothing to record."""
    return any(f"{switch}(" in text for text in texts.values() for switch in LEAVING_EAGER_MODE)


def _restated(finding: Finding) -> Finding:
    """What keeps a program from the top rung does not keep it from this one."""
    is_lifted = native.blocks(finding) or finding.code == "TFM203" or finding.status is Status.COMPAT
    return replace(finding, status=Status.TRACED) if is_lifted else finding


def _notes(traced: Traced, lines: "_Lines") -> list[Finding]:
    notes = []
    for place in map(lines.original, traced.computed):
        cause = "what this run fetches or feeds is computed here, so its step is cut at run time and then kept"
        notes.append(_finding(place, "TFM321", cause, "If it builds new operations each time, build them once."))
    for place in map(lines.original, traced.profiled):
        cause = "the `options` and `run_metadata` of this run were left out, so the metadata stays empty"
        notes.append(_finding(place, "TFM310", cause, "Profile steps with `tf.profiler.experimental`."))
    for path, names in traced.remaining.items():
        cause = f"these names stay on `tf.compat.v1`: {', '.join(f'`{name}`' for name in sorted(names))}"
        notes.append(_finding(Place(path, 1), "TFM322", cause, "They only build the record. Nothing needs to be done."))
    return notes


def _seeds(job: Job) -> Iterator[Finding]:
    """TensorFlow seeds such an operation with its position in the graph, and a record has more operations."""
    cause = "an operation with no `seed` of its own draws other numbers from this seed than in TensorFlow 1"
    for path in job.trees:
        for use in job.source(path).references.values():
            if use.call and use.name.endswith("set_random_seed"):
                advice = "Runs still repeat. Give an operation a `seed` to keep its very numbers."
                yield _finding(Place(path, use.node.lineno), "TFM310", cause, advice)


def _debuggers(job: Job) -> Iterator[Finding]:
    cause = "the debugger needs a Session, so this branch now only says that the program runs without it"
    for path in job.trees:
        for statement in optional_wrappings(job.source(path)):
            advice = "Check tensors with `tf.debugging.check_numerics`, or keep tfdbg with `--target compat`."
            yield _finding(Place(path, statement.lineno), "TFM310", cause, advice)


def _finding(place: Place, code: str, cause: str, advice: str, status: Status = Status.NATIVE) -> Finding:
    return Finding(place.path, place.line, code, f"{cause[0].upper()}{cause[1:]}.", advice, status)


class _Lines:
    """From a line of the floor's text back to the author's."""

    def __init__(self, job: Job, texts: dict[str, str]) -> None:
        self._old, self._new = job.sources, texts
        self._blocks: dict[str, list[tuple[str, int, int, int, int]]] = {}

    def original(self, place: Place) -> Place:
        if place.path not in self._blocks:
            old, new = self._old[place.path].split("\n"), self._new[place.path].split("\n")
            self._blocks[place.path] = list(difflib.SequenceMatcher(None, old, new).get_opcodes())
        _, first, last, start, _ = next(block for block in self._blocks[place.path] if place.line <= block[4])
        return Place(place.path, max(min(first + place.line - start, last), 1))
