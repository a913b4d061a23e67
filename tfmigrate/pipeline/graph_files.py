"""Keeps the scripts that pass graphs to each other in files on rungs at which they still work together.

Checkpoints hold the same variables under the same names on every rung. Graphs differ: the traced and compat forms write
the author's, and the native form has none. So a program is not native if a reader may need the graph that it writes.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from tfmigrate.analysis.tensorflow import saved_graphs
from tfmigrate.analysis.tensorflow.saved_graphs import Access, Format
from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.job import Job

_NATIVE_SAVERS = re.compile(r"tf_support\d*\.(checkpoints\.Saver|training_loops\.|estimator\.Estimator)")
_CHANGE_THE_READER = {
    Format.META_GRAPH: "Have that code build the model and restore it, or look for `.index`, and migrate again.",
    Format.GRAPH_DEF: "Have that code load a SavedModel by its signatures, and migrate again.",
    Format.SAVED_MODEL: "Have that code call the signatures that TensorFlow 2's `load` gives, and migrate again.",
}


def blockers(job: Job) -> Iterator[Finding]:
    """What keeps the program from being native."""
    for writer in _first_writers(job):
        if reader := _reader(job, writer.format):
            cause = f"{reader.path} may need the {writer.format} that this writes."
            yield Finding(writer.path, writer.line, "TFM330", cause, _CHANGE_THE_READER[writer.format], Status.COMPAT)
        elif not writer.is_by_product and any(saved_graphs.names_tensors(job.source(path)) for path in job.trees):
            cause = f"The {writer.format} that this writes has named tensors, which code elsewhere may look up."
            advice = "If nothing finds its tensors by name, delete their `name=` arguments, and migrate again."
            yield Finding(writer.path, writer.line, "TFM330", cause, advice, Status.COMPAT)


def with_notes(job: Job, program: Program) -> Program:
    """Adds what a reader of the migrated program's files needs."""
    notes = [*_for_outside_readers(job, is_native=program.form is not None), *_without_graph(job)]
    if not notes:
        return program
    status = worst(program.status, *(note.status for note in notes))
    return replace(program, findings=sorted([*program.findings, *notes]), status=status)


def _for_outside_readers(job: Job, is_native: bool) -> Iterator[Finding]:
    for writer in _first_writers(job):
        if is_native and writer.format is Format.META_GRAPH and writer.is_by_product:
            cause = "Any checkpoints that this writes keep their variables' names, but get no `.meta` file."
            advice = "If code elsewhere imports that graph, rewrite with `--target traced`."
        elif is_native and writer.format is Format.SAVED_MODEL:
            cause = "The export keeps its tags and signatures, but not the names of the tensors inside it."
            advice = "Read it by its signatures, with current TensorFlow or TF Serving. TF 1.15 may not load it."
        elif not is_native and not writer.is_by_product:
            cause = f"The {writer.format} keeps its names, but now has the ops of current TensorFlow."
            advice = "Upgrade whatever reads it, such as TF Serving, first. TF 1.15 may not load it."
        else:
            continue
        yield Finding(writer.path, writer.line, "TFM331", cause, advice)


def _without_graph(job: Job) -> Iterator[Finding]:
    """A program that is native already cannot step down for a reader."""
    if job.uses_tf1 or not (reader := _reader(job, Format.META_GRAPH)):
        return
    for path in job.trees:
        for use in job.source(path).references.values():
            if _NATIVE_SAVERS.search(use.name):
                cause = f"{reader.path} may need a `.meta` file beside the checkpoints, and this writes none."
                advice = _CHANGE_THE_READER[Format.META_GRAPH]
                yield Finding(path, use.node.lineno, "TFM330", cause, advice, Status.MANUAL)
                return


def _first_writers(job: Job) -> list[Access]:
    found = saved_graphs.writers({path: job.source(path) for path in job.trees}) if job.uses_tf1 else ()
    first: dict[tuple[Format, bool], Access] = {}
    for writer in sorted(found, key=lambda writer: (writer.path, writer.line)):
        first.setdefault((writer.format, writer.is_by_product), writer)
    return list(first.values())


def _reader(job: Job, wanted: Format) -> Access | None:
    """The program's own calls are left to the native back end, which rewrites or refuses each."""
    others = (one for one in job.project.graph_readers if one.by_file_name or one.path not in job.trees)
    return next((reader for reader in others if reader.format is wanted), None)
