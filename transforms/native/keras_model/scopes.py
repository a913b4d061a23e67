"""Variable scopes only named and shared variables. Objects do both now, so the scopes go."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.editing.program_files import File, Files, unwrapped
from tfmigrate.transforms.native.keras_model.holders import STATE, NeedsStore
from tfmigrate.transforms.native.slicing.units import Units


def drop_scopes(units: Units, files: Files) -> None:
    facts = units.facts
    for event in facts.events(actions.START_REUSE):
        _drop_switch(files[event.visit.frame.path], event.visit.statement, event.expr)
    for statement, visits in facts.visits_of.items():
        if not isinstance(statement, ast.With):
            continue
        file = files[visits[0].frame.path]
        creates = any(node.kind in STATE for visit in visits for node in below(visit, "made"))
        kinds = ("variable_scope", "name_scope") if creates else ("variable_scope",)
        scopes = [item for item in statement.items if facts.callee(item.context_expr) in kinds]
        if any(visit.impure or visit.callees for visit in visits) and scopes:
            raise NeedsStore
        file.gone.update(scopes)
        if statement in units.by_statement and units.is_open(statement):
            file.dropped_scopes.update(item.context_expr for item in scopes)
        elif len(scopes) == len(statement.items):
            file.edit_statement(statement, unwrapped)
        elif scopes:
            file.keep_items(statement, [item not in scopes for item in statement.items])


def _drop_switch(file: File, statement: ast.stmt, call: ast.AST) -> None:
    """With the `if` that holds nothing else."""
    if not isinstance(statement, ast.Expr) or statement.value is not call:
        raise NeedsStore
    match outer := file.parents[statement]:
        case ast.If(test=test, body=[_], orelse=[]) if not any(isinstance(node, ast.Call) for node in ast.walk(test)):
            file.delete(outer)
        case _:
            file.delete(statement)


def refuse_leftovers(units: Units, files: Files) -> None:
    for read in units.facts.reads:
        scopes = (node for node in read.nodes if node.kind is Kind.SCOPE and node.op.endswith("_scope"))
        if any(True for _ in scopes) and not files[read.visit.frame.path].is_gone(read.expr):
            raise NeedsStore
