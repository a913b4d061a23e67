"""Keras layers make their own weights, so the store adopts each one where it is constructed."""

import ast
from collections.abc import Container
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Class,
    Instance,
    Kind,
    Library,
    Node,
    Value,
    Visit,
    library_bases_of,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.names import keras_tables
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.slicing.units import Units

# Members of Keras 2's layers that Keras 3 lacks, or fills in another way.
_CHANGED_MEMBERS = ("losses", "updates", "metrics", "input", "output", "input_shape", "output_shape", "inbound_nodes")
_LISTS = {
    f"{sort}{noun}": argument
    for sort, argument in (("", ""), ("trainable_", ", trainable=True"), ("non_trainable_", ", trainable=False"))
    for noun in ("variables", "weights")
}


def _is_own_layer(value: Value) -> bool:
    bases = library_bases_of(value)
    return any(base.removeprefix("tensorflow.keras.") in keras_tables.OWN_BASES for base in bases)


def own_layers(facts: ProgramIndex) -> list[Instance]:
    return [instance for trace in facts.traces for instance in trace.instances if _is_own_layer(instance)]


def _constructions(facts: ProgramIndex) -> dict[ast.AST, Visit]:
    calls = {node.expr: node.visit for node in facts.of_kind(Kind.LAYER) if node.op.startswith("keras.")}
    for instance in own_layers(facts):
        values = instance.made_by.values
        made = (expr for expr, value in values.items() if instance in options(value) and isinstance(expr, ast.Call))
        found: list[ast.AST] = [call for call in made if instance.cls in options(values.get(call.func, instance))]
        calls.update(dict.fromkeys(found or [instance.made_by.statement], instance.made_by))
    return calls


def check(facts: ProgramIndex) -> None:
    for call, visit in _constructions(facts).items():
        kinds = facts.values(call.func) if isinstance(call, ast.Call) else []
        if not kinds or not all(_can_be_adopted(kind) for kind in kinds):
            raise visit.blocked("TFM308", "a Keras layer is made here, but not by a plain call of its class", call)
    for instance in own_layers(facts):
        # The layer outlives the trace in which it is made.
        kept = (write for write in below(instance.made_by, "writes") if write.cell.owner is instance)
        for write in (write for write in kept if getattr(write.visit.frame.scope, "name", "") == "__init__"):
            if any(node.varies_per_run and node.kind is not Kind.VARIABLE for node in nodes_in(write.value)):
                raise write.visit.blocked("TFM308", "a Keras layer keeps a tensor that differs between runs")
    for event in facts.events(actions.KERAS_ADD):
        stack = event.nodes[0]
        loops = (outer for outer in event.visit.ancestors() if outer not in stack.visit.ancestors())
        if stack.varies_per_run or any(node in facts.deferred for outer in loops for node in below(outer, "made")):
            raise event.visit.blocked("TFM308", "a `Sequential` grows in code that computes tensors", event.expr)
    for expr, visit in _members_read(facts, _CHANGED_MEMBERS).items():
        if any(map(_is_own_layer, facts.values(expr.value))):
            raise visit.blocked("TFM308", f"`{expr.attr}` of a Keras layer has another meaning now", expr)


def _is_layer(value: Value) -> bool:
    return _is_own_layer(value) or (
        isinstance(value, Node) and value.kind is Kind.LAYER and value.op.startswith("keras.")
    )


def _members_read(facts: ProgramIndex, names: Container[str]) -> dict[ast.Attribute, Visit]:
    """Where one of these attributes is read from what can only be a Keras layer."""
    visits = facts.visits if facts.events(actions.KERAS) or own_layers(facts) else ()
    read = {e: visit for visit in visits for e in visit.values if isinstance(e, ast.Attribute) and e.attr in names}
    owners = {expr: [value for value in facts.values(expr.value) if value != NONE] for expr in read}
    return {expr: visit for expr, visit in read.items() if owners[expr] and all(map(_is_layer, owners[expr]))}


def _can_be_adopted(kind: Value) -> bool:
    if isinstance(kind, Class):
        return any(base.startswith("tensorflow.keras.") for base in kind.library_bases())
    return isinstance(kind, Library) and kind.name.startswith("tensorflow.keras.")


def _check_numbering(units: Units) -> None:
    """Unnamed layers are numbered as they are made, and those in a step are now made last."""
    facts = units.facts
    for trace in facts.traces if facts.of_kind(Kind.SAVER) or facts.events(actions.NAME) else ():
        moved: set[str] = set()
        for event in (event for event in trace.events if event.action is actions.KERAS):
            path, arguments = event.detail
            if not keras_tables.NAMING_WEIGHTS.match(path) or "name" in arguments.keywords:
                continue
            if units.is_moved(event.visit):
                moved.add(path)
            elif path in moved:
                cause = "this Keras layer has no `name`, and its variables would get another number"
                raise event.visit.blocked("TFM308", cause, event.expr)


def adopt(units: Units, files: Files) -> None:
    facts = units.facts
    _check_numbering(units)
    for call, visit in _constructions(facts).items():
        file = files[visit.frame.path]
        file.edit(call, partial(_adopted, f"{file.store}.adopt"))
    for event in {event.expr: event for event in facts.events(actions.KERAS_VARIABLE)}.values():
        assert isinstance(event.expr, ast.Call)
        files[event.visit.frame.path].edit(event.expr.func, lambda old: old.with_changes(attr=cst.Name("add_weight")))
    for event in {event.expr: event for event in facts.events(actions.KERAS_WEIGHT)}.values():
        files[event.visit.frame.path].edit(event.expr, lambda old: cst.Attribute(old, cst.Name("value")))
    for expr, visit in _members_read(facts, _LISTS).items():
        file = files[visit.frame.path]
        file.replace(expr, f"{file.imports.support('keras_layers.variables_of')}({{0}}{_LISTS[expr.attr]})", expr.value)


def _adopted(adopt: str, call: Any) -> Any:
    return call.with_changes(func=cst.parse_expression(adopt), args=[cst.Arg(call.func), *call.args])
