"""SciPy's optimizer ran the loss and its gradients by itself. Both are spelled out, so that they can become a step."""

import ast
from typing import Any

from tfmigrate.analysis.tensorflow.domain.values import Event, Kind
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import Change, in_place_of, on_the_same_lines, source, start_again

_PLAINLY = "Assign the optimizer to a name, and call `name.minimize(sess, ...)` with the other arguments by keyword."


def spell_out(events: list[Event[Any]], files: Files) -> None:
    changes: dict[File, dict[ast.AST, Change]] = {}
    for event in events:
        file, made = files[event.visit.frame.path], event.nodes[0]
        if not isinstance(made.visit.statement, ast.Assign) or made.visit.statement.value is not made.expr:
            raise made.visit.blocked("TFM308", "this optimizer has no name", advice=_PLAINLY)
        found = _objective(file, made.visit.statement) if event.expr is made.expr else _run(file, event)
        changes.setdefault(file, {}).update(found)
    start_again(changes)


def _objective(file: File, statement: ast.Assign) -> dict[ast.AST, Change]:
    call = statement.value
    assert isinstance(call, ast.Call)
    loss, owner = call.args[0], ast.unparse(statement.targets[0])
    code = ast.unparse(loss)
    objective = f"{owner}_objective = [{code}, {file.tf}.gradients({code}, {file.tf}.trainable_variables())]; "
    if not call.keywords:
        return {statement: (statement, None, objective), call: in_place_of(call, call, f"{source(file, call.func)}()")}
    first = call.keywords[0]
    padding = (None, statement, "\n" * (first.lineno - loss.lineno))
    return {statement: (statement, None, objective), call: (loss, first, source(file, first)), loss: padding}


def _run(file: File, event: Event[Any]) -> dict[ast.AST, Change]:
    call = event.expr
    assert isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
    session, feed, fetches = (argument(call, i, name) for i, name in enumerate(("session", "feed_dict", "fetches")))
    callbacks = [keyword for keyword in call.keywords if keyword.arg in ("loss_callback", "step_callback")]
    is_whole = sum(map(bool, (session, feed, fetches))) + len(callbacks) == len(call.args) + len(call.keywords)
    is_named = label(call.func.value) == label(event.nodes[0].visit.statement)
    if not is_whole or not is_named or (fetches and not isinstance(fetches, ast.List | ast.Tuple)):
        raise event.visit.blocked("TFM308", "this runs the graph, in a form that is not handled", call, _PLAINLY)
    owner, runner = (
        ast.unparse(call.func.value),
        ast.unparse(session) if session else f"{file.tf}.get_default_session()",
    )
    fetched = ", ".join([f"{owner}_objective", *map(ast.unparse, getattr(fetches, "elts", ()))])
    run = f"lambda: {runner}.run([{fetched}]{f', {source(file, feed)}' if feed else ''})"
    given = [f"{file.tf}.trainable_variables()", run, *(source(file, keyword) for keyword in callbacks)]
    is_spread = (call.end_lineno or 0) - call.lineno >= len(given) - 1 + "".join(given).count("\n")
    gap = ",\n" + " " * ((call.func.end_col_offset or 0) + 1) if is_spread else ", "
    code = f"{owner}.minimize({gap.join(given)})"
    is_alone = isinstance(event.visit.statement, ast.Expr) and event.visit.statement.value is call
    return {call: on_the_same_lines(event.visit.statement, code) if is_alone else in_place_of(call, call, code)}


def rewrite_constructors(facts: ProgramIndex, files: Files) -> None:
    for call, node in {node.expr: node for node in facts.of_kind(Kind.MINIMIZER)}.items():
        assert isinstance(call, ast.Call)
        file = files[node.visit.frame.path]
        file.substitute(call.func, file.imports.support("scipy_optimizer.Minimizer"))
