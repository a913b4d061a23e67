"""Takes a program that runs on `compat.v1` to the traced form, in three passes: steps, records, names."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.fresh_names import first_free
from tfmigrate.transforms.traced.erasure import Erasure
from tfmigrate.transforms.traced.index import BLOCKER, Index
from tfmigrate.transforms.traced.names import modernized
from tfmigrate.transforms.traced.plumbing import Plumbing
from tfmigrate.transforms.traced.recording import Recording
from tfmigrate.transforms.traced.refusals import refusals
from tfmigrate.transforms.traced.sessions import Sessions
from tfmigrate.transforms.traced.steps import Steps
from tfmigrate.transforms.traced.variables import mend_variables, unmendable


@dataclass(frozen=True)
class Traced:
    """Places are in the texts that were given."""

    texts: dict[str, str]
    # Runs whose step is cut at run time.
    computed: list[Place]
    # Runs that had `options` or `run_metadata`.
    profiled: list[Place]
    # For each file, the `compat.v1` names that it still uses.
    remaining: dict[str, set[str]]
    signature_changes: list[SignatureChange]


def rewrite_traced(
    texts: Mapping[str, str],
    modules: Modules,
    entry_points: Sequence[str],
    inherited: Mapping[str, Mapping[str, str]],
    is_tf1: Mapping[str, bool],
) -> Traced | list[Blocked]:
    """The traced form, or all the lines that stand in its way."""

    def read(new: Mapping[str, str], old: Mapping[str, str], sources: Mapping[str, Source]) -> dict[str, Source]:
        changed = (path for path, text in new.items() if old.get(path) != text)
        return {**sources, **{path: Source(ast.parse(new[path]), inherited[path]) for path in changed}}

    index = Index(read(texts, {}, {}), modules, entry_points)
    if blockers := [*refusals(index), *unmendable(index)]:
        return blockers
    taken = {name for source in index.files.values() for name in source.used_names}
    taken |= {node.arg for node in index.nodes(ast.arg)} | {node.asname or node.name for node in index.nodes(ast.alias)}
    taken |= {name for name, found in index.definitions.items() if not all(map(index.class_of, found))}
    trace = first_free(["trace", "tf_trace"], taken)
    editors = {path: Editor(texts[path], source.tree) for path, source in index.files.items()}
    try:
        erasure = Erasure(Sessions(index))
        plumbing = Plumbing(erasure, editors, trace)
        plumbing.rewrite()
        mend_variables(index, editors, trace)
    except Blocked as blocked:
        return [blocked]
    steps = Steps(erasure, editors, trace, {trace, *plumbing.new_names.values()})
    steps.rewrite()
    with_steps = {path: editor.result() for path, editor in editors.items()}

    second = Index(read(with_steps, texts, index.files), modules, entry_points)
    recorded = Recording(second, trace, {step.name for step in steps.named}).texts(with_steps)

    sources = read(recorded, with_steps, second.files)
    for path, source in sources.items():
        if _strings(source) != _strings(second.files[path]):
            return [Blocked(path, 1, BLOCKER, "a text in this script would change if its statement were indented")]
    keeping = {path for path, source in sources.items() if _may_spell_any_name(source)}
    if any("tf" in inherited[path] for path in keeping) or any(map(_shares_its_tf, sources.values())):
        keeping = set(sources)
    named = {p: modernized(p, recorded[p], source, trace, is_tf1[p], p in keeping) for p, source in sources.items()}
    profiled = [run for run in erasure.sessions.runs.values() if run.has_options]
    return Traced(
        {path: text for path, (text, _) in named.items()},
        [Place(index.path(run.call), run.call.lineno) for run in steps.computed],
        [Place(index.path(run.call), run.call.lineno) for run in profiled],
        {path: names for path, (_, names) in named.items() if names},
        sorted(plumbing.signature_changes, key=lambda change: (change.place.path, change.place.line, change.change)),
    )


def _strings(source: Source) -> list[object]:
    return [constant.value for constant in source.nodes(ast.Constant)]


def _may_spell_any_name(source: Source) -> bool:
    """Text that is run as code may spell any name of `tf`, and so may a `tf` whose meaning is in doubt."""
    aliases = {binding.statement for binding in source.bindings}
    roots = (node for node in source.nodes(ast.Attribute) if getattr(node.value, "id", "") == "tf")
    unseen = (node for node in roots if source.whole_chain(node) not in source.references)
    calls = (call for call in source.nodes(ast.Call) if getattr(call.func, "id", "") in ("eval", "exec"))
    return source.uses("tensorflow") and (
        any(calls) or any(source.statement_of(node) not in aliases for node in unseen)
    )


def _shares_its_tf(source: Source) -> bool:
    """It changes a member of `tf`, or reaches the `tf` of another file."""
    members = source.nodes(ast.Attribute)
    changed = (member for member in members if not isinstance(member.ctx, ast.Load))
    is_patched = any(re.fullmatch(r"tf(\.(nn|train))?", ast.unparse(member.value)) for member in changed)
    return is_patched or any(member.attr == "tf" for member in members)
