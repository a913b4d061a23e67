"""Supervised loops keep their bookkeeping, and libraries that ran the graph are given a function that makes a step."""

import ast
from collections import defaultdict
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.trace import Event
from tfmigrate.analysis.values import Kind
from tfmigrate.findings import Finding
from tfmigrate.transforms.graph.facts import Facts, argument
from tfmigrate.transforms.graph.files import File, Files
from tfmigrate.transforms.graph.hoisting import Hoisted, spliced

_METHODS = {"managed_session": "managed", "prepare_or_wait_for_session": "start"}
_SUMMARY_ADVICE = "Return the merged summaries from a step, and write them with `add_summary`."


def spell_out_runs(facts: Facts, files: Files) -> None:
    """Writes the run that SciPy's optimizer or slim's loop made for itself, so that it is planned like any other."""
    changes: dict[File, list[tuple[ast.AST, ast.AST, str]]] = defaultdict(list)
    for event in {event.expr: event for event in facts.events("driver")}.values():
        file = files[event.visit.frame.path]
        changes[file].append(_run_of(event, file))
    if changes:
        raise Hoisted({file.path: spliced(file.text, found) for file, found in changes.items()})


def _run_of(event: Event, file: File) -> tuple[ast.expr | ast.keyword, ast.expr | ast.keyword, str]:
    """The first and the last argument that the run takes the place of, and its code."""
    call = event.expr
    assert isinstance(call, ast.Call)
    names = ("session", "feed_dict", "fetches") if event.detail == "minimize" else ("train_op",)
    given = {name: value for index, name in enumerate(names) if (value := argument(call, index, name))}
    written: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    taken = written[: len(given)]
    in_front = {getattr(arg, "value", arg) if isinstance(arg, ast.keyword) else arg for arg in taken} == set(
        given.values()
    )
    if not taken or not in_front or len(call.args) > len(names) + (event.detail == "train"):
        raise event.visit.blocked("TFM302", "this call runs the graph, and its arguments are in an unusual order", call)
    code = {name: ast.get_source_segment(file.text, value) for name, value in given.items()}
    fetch = code.get("train_op")
    if event.detail == "minimize":
        fetch = f"({ast.unparse(call.func).removesuffix('.minimize')}.objective, {code.get('fetches', '[]')})"
    run = f"{code.get('session', f'{file.tf}.get_default_session()')}.run({fetch}, {code.get('feed_dict')}"
    lines = (taken[-1].end_lineno or 0) - taken[0].lineno - run.count("\n")
    return taken[0], taken[-1], f"lambda: {run.removesuffix(', None')}" + "\n" * lines + ")"


def rewrite_loops(facts: Facts, files: Files) -> list[Finding]:
    for event in {event.expr: event for event in facts.events("loop_method")}.values():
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
    notes = []
    for node in {node.expr: node for node in facts.of_kind(Kind.LOOP) if node.facts["logs"]}.values():
        cause = "This loop no longer writes the merged summaries by itself."
        notes.append(Finding(node.visit.frame.path, node.visit.statement.lineno, "TFM310", cause, _SUMMARY_ADVICE))
    return notes


def _renamed(name: str, attribute: Any) -> Any:
    return attribute.with_changes(attr=cst.Name(name))
