"""Placeholders that exist only to get a value into a variable need no step: the host can load the value itself."""

import ast
from collections import defaultdict

from tfmigrate.analysis.tensorflow.domain.values import HOST, Kind, Node, Run, nodes_in, options, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import Change, in_place_of, session_of, source, start_again


def load_directly(facts: ProgramIndex, files: Files) -> None:
    """Where a loop picks one of many, `tf.assign(w, p)` gives way to `w`, and `run(op, {p: v})` to `op.load(v)`."""
    runs = [run for run in facts.runs if _only_loads(run)]
    copies = {twin for run in runs for node in run.fetched for twin in facts.made_at[node.expr]}
    inputs = {
        twin for node in copies for fed in node.inputs if fed.kind is Kind.INPUT for twin in facts.made_at[fed.expr]
    }
    removed = copies | inputs
    others = (run for run in facts.runs if run not in runs)
    if (
        not any(node.many for node in copies)
        or not all(map(_is_copy, copies))
        or any(node not in copies and not removed.isdisjoint(node.inputs) for node in facts.nodes)
        or any(not removed.isdisjoint([*run.fetched, *run.feed.nodes]) for run in others)
        or any(not removed.isdisjoint(event.nodes) for event in facts.events("inspect", "name", "show"))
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


def load_starts(facts: ProgramIndex, files: Files) -> None:
    """`tf.Variable(p)` starts from zeros, and is loaded after each initializer that was fed `p`."""
    variables = [node for node in facts.of_kind(Kind.VARIABLE) if any(fed.op == "placeholder" for fed in node.inputs)]
    inputs = {twin for node in variables for fed in node.inputs for twin in facts.made_at[fed.expr]}
    runs = [run for run in facts.runs if not inputs.isdisjoint(run.feed.nodes)]
    if (
        not runs
        or not all(node.op == "placeholder" and argument(node.expr, 1, "shape") and not node.many for node in inputs)  # type: ignore[arg-type]
        or not all(map(_starts_from_its_input, variables))
        or any(node not in variables and not inputs.isdisjoint(node.inputs) for node in facts.nodes)
        or not all(_only_initializes(run, inputs, variables) for run in runs)
    ):
        return
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    keys = {node.expr: f"fed_{number}" for number, node in enumerate(sorted(inputs, key=facts.node_order.__getitem__))}
    for node in inputs:
        file, call = files[node.visit.frame.path], node.expr
        assert isinstance(call, ast.Call)
        shape, dtype = (source(file, argument(call, *place)) for place in ((1, "shape"), (0, "dtype")))
        changes[file][call] = in_place_of(call, call, f"{file.tf}.zeros({shape}, {dtype})")
    for node in variables:
        file, call = files[node.visit.frame.path], node.expr
        assert isinstance(call, ast.Call)
        listed = f'collections=[{file.tf}.GraphKeys.GLOBAL_VARIABLES, "{keys[next(iter(node.inputs)).expr]}"]'
        change = None, [*call.args, *call.keywords][-1], f", {listed}"
        if changes[file].setdefault(call, change) != change:
            return
    for run in runs:
        file, feed = files[run.visit.frame.path], run.feed_expr
        assert isinstance(feed, ast.Dict)
        session, code = session_of(file, run), ""
        for key, value in zip(feed.keys, feed.values, strict=True):
            fed = nodes_in(run.visit.values.get(key or feed, HOST))[0]
            code += f'; {file.tf}.get_collection("{keys[fed.expr]}")[-1].load({ast.unparse(value)}, {session})'
        code = f"{session}.run({ast.unparse(run.fetch_expr)}){code}"
        changes[file][run.call] = in_place_of(run.call, run.call, code)
    start_again(changes)


def _starts_from_its_input(variable: Node) -> bool:
    call = variable.expr
    plain = isinstance(call, ast.Call) and len(call.args) <= 2 and len(variable.inputs) == 1 and not variable.many
    given = {keyword.arg for keyword in getattr(call, "keywords", ())}
    return variable.op == "Variable" and plain and given <= {"initial_value", "trainable", "name", "dtype"}


def _only_initializes(run: Run, inputs: set[Node], variables: list[Node]) -> bool:
    """The run starts just one variable from each value that it is fed, and nothing else starts from that one."""
    statement, started = run.visit.statement, upstream(run.fetched)
    own = [variable for variable in variables if variable.visit.trace is run.visit.trace and variable in started]
    return (
        isinstance(statement, ast.Expr)
        and statement.value is run.call
        and isinstance(run.feed_expr, ast.Dict)
        and len(run.feed_expr.keys) == len(run.feed.certain) == len(own)
        and {fed for variable in own for fed in variable.inputs} == run.feed.certain.keys() & inputs
        and all(node.kind is Kind.INITIALIZER for node in run.fetched)
        and upstream(fed for node in started if node.kind is Kind.VARIABLE for fed in node.inputs)
        .keys()
        .isdisjoint(own)
    )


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
