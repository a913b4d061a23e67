"""Assignments that exist only to copy a fed value into a variable need no step: the host can load the value itself."""

import ast
from collections import defaultdict

from tfmigrate.analysis.trace import Run
from tfmigrate.analysis.values import HOST, Kind, Node, options
from tfmigrate.transforms.graph.facts import Facts, argument
from tfmigrate.transforms.graph.files import File, Files
from tfmigrate.transforms.graph.hoisting import Change, in_place_of, source, start_again


def load_directly(facts: Facts, files: Files) -> None:
    """Where a loop picks one of many, `tf.assign(w, p)` gives way to `w`, and `run(op, {p: v})` to `op.load(v)`."""
    runs = [run for run in facts.runs if _only_loads(run)]
    copies = {twin for run in runs for node in run.fetched for twin in facts.made_at[node.expr]}
    inputs = {
        twin for node in copies for fed in node.inputs if fed.kind is Kind.INPUT for twin in facts.made_at[fed.expr]
    }
    others = (run for run in facts.runs if run not in runs)
    if (
        not any(node.many for node in copies)
        or not all(map(_is_copy, copies))
        or any(node not in copies and not (copies | inputs).isdisjoint(node.inputs) for node in facts.nodes)
        or any(not (copies | inputs).isdisjoint([*run.fetched, *run.feed.nodes]) for run in others)
        or any(not (copies | inputs).isdisjoint(event.nodes) for event in facts.events("inspect", "name", "show"))
        or any(other not in runs for run in runs for other in facts.sites[run.call])
    ):
        return
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for node in copies:
        file, call = files[node.visit.frame.path], node.expr
        assert isinstance(call, ast.Call)
        target = argument(call, 0, "ref") if node.op == "assign" else getattr(call.func, "value", None)
        changes[file][call] = in_place_of(call, call, source(file, target))
    for node in (node for node in inputs if not any(node.expr in ast.walk(copy.expr) for copy in copies)):
        file = files[node.visit.frame.path]
        changes[file][node.expr] = in_place_of(node.expr, node.expr, "None")
    for run in runs:
        file, session = files[run.visit.frame.path], getattr(run.call.func, "value", None)
        assert isinstance(run.feed_expr, ast.Dict)
        given = [run.feed_expr.values[0], *([] if session is run.fetch_expr else [session])]
        code = f"{source(file, run.fetch_expr)}.load({', '.join(source(file, part) for part in given)})"
        changes[file][run.call] = in_place_of(run.call, run.call, code)
    start_again(changes)


def _only_loads(run: Run) -> bool:
    statement, feed = run.visit.statement, run.feed_expr
    alone = isinstance(statement, ast.Expr) and statement.value is run.call
    one = isinstance(feed, ast.Dict) and len(feed.keys) == 1 and feed.keys[0] is not None
    plain = isinstance(run.fetch_expr, ast.Name | ast.Attribute | ast.Subscript)
    listed = not all(isinstance(value, Node) for value in options(run.visit.values.get(run.fetch_expr, HOST)))
    return alone and one and plain and not listed and all(map(_is_copy, run.fetched))


def _is_copy(node: Node) -> bool:
    call, kinds = node.expr, {other.op if other.kind is Kind.INPUT else other.kind for other in node.inputs}
    plain = isinstance(call, ast.Call) and len(call.args) + len(call.keywords) == 1 + (node.op == "assign")
    return node.op in ("assign", "method.assign") and plain and kinds == {Kind.VARIABLE, "placeholder"}
