"""Supervised loops keep their bookkeeping."""

import ast
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import Files

_METHODS = {"managed_session": "managed", "prepare_or_wait_for_session": "start"}


def rewrite_loops(facts: ProgramIndex, files: Files) -> None:
    for event in {event.expr: event for event in facts.events(actions.LOOP_METHOD)}.values():
        file, call = files[event.visit.frame.path], event.expr
        assert isinstance(call, ast.Call)
        if event.detail in _METHODS:
            file.edit(call.func, partial(_renamed, _METHODS[event.detail]))
        elif session := argument(call, 0, "sess"):
            file.change_arguments(call, drop=[session])
        if event.detail == "prepare_or_wait_for_session" and isinstance(statement := event.visit.statement, ast.Assign):
            loop = ast.unparse(call.func).rpartition(".")[0]
            file.edit(statement, lambda old: cst.Expr(old.value))
            file.insert_after(statement, f"{ast.unparse(statement.targets[0])} = {loop}")
    for node in (node for node in facts.of_kind(Kind.LOOP) if node.facts.logs):
        advice = "Fetch the merged summaries in a run, and write them with `add_summary`."
        raise node.visit.blocked("TFM308", "this loop runs the merged summaries by itself", node.expr, advice)


def _renamed(name: str, attribute: Any) -> Any:
    return attribute.with_changes(attr=cst.Name(name))
