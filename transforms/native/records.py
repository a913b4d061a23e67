"""What became of each run and each variable, for verify and the reports."""

import ast
from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, upstream
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.outcome import Binding, Place, RunRecord, StepRecord, VariableRecord
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.steps import Steps


def _origin(node: Node) -> Place:
    return Place(node.visit.frame.path, getattr(node.expr, "lineno", node.visit.statement.lineno))


def run_records(steps: Steps) -> list[RunRecord]:
    records = []
    for site in steps.sites:
        chosen = dict.fromkeys(part.step for part in site.planned if part.step)
        called = tuple(_step_record(step, steps.bindings.files[step.frame.path]) for step in chosen)
        records.append(RunRecord(Place(site.path, site.call.lineno), site.call.end_lineno or site.call.lineno, called))
    return sorted(records, key=lambda record: (record.place.path, record.place.line))


def _step_record(step: Step, file: File) -> StepRecord:
    holders = [outer for outer in file.ancestors(step.scope) if isinstance(outer, ast.FunctionDef | ast.ClassDef)]
    prefix = "".join(f"{h.name}." + "<locals>." * isinstance(h, ast.FunctionDef) for h in reversed(holders))
    prefix = prefix.removesuffix(f"{holders[0].name}.<locals>.") if step.is_method else prefix
    parameters = tuple(Binding(one.name, _origin(one.node)) for one in step.inputs)
    results = tuple(Binding(label(leaf.expr) or "value", _origin(leaf.nodes[0])) for leaf in step.values if leaf.nodes)
    updates = any(node.kind is Kind.EFFECT for leaf in step.leaves for node in upstream(leaf.nodes))
    return StepRecord(file.path, prefix + step.name, parameters, results, False, updates)


def variable_records(facts: ProgramIndex, owners: Mapping[Node, str]) -> list[VariableRecord]:
    found = (
        VariableRecord(
            _origin(node), None if UNKNOWN in node.facts.name else node.facts.name, owners.get(node, "store")
        )
        for node in facts.of_kind(Kind.VARIABLE)
    )
    return list(dict.fromkeys(found))
