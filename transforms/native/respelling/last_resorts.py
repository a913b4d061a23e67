"""Respellings that read worse than what the author wrote, and so are tried only on a line that blocks."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import (
    Container,
    Entries,
    Host,
    Kind,
    Node,
    Run,
    Visit,
    members,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.names.groups import PER_RUN_OPS, RANDOM_OPS
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import (
    Change,
    SourceRewritten,
    in_place_of,
    session_of,
    source,
    spliced,
)
from tfmigrate.transforms.native.respelling.getters import bypass_getters

_TOUCHING_STATE = ("run", "restore", "load", "open", "close", "create")


def try_last_resort(facts: ProgramIndex, files: Files, blocked: Blocked) -> None:
    """Raises `SourceRewritten` if there is one."""
    file = files[blocked.path]
    sites = [runs for call, runs in facts.sites.items() if call in file.parents and call.lineno == blocked.line]
    statements = [s for s in facts.visits_of if s in file.parents and getattr(s, "lineno", 0) == blocked.line]
    found = [
        *(detour(facts, file, runs) for runs in sites for detour in (_picks, _run_before_the_loop, _nothing_for_no_op)),
        *(
            detour(facts, file, facts.visits_of[statement])
            for statement in statements * (blocked.code == "TFM305")
            for detour in (_metric_from_its_sums, _variables_without_gradients)
        ),
    ]
    for changes in filter(None, map(list, found)):
        raise SourceRewritten({file.path: spliced(file.text, changes)})
    bypass_getters(facts, files, statements)


def _picks(facts: ProgramIndex, file: File, runs: list[Run]) -> Iterator[Change]:
    """`run(layers[name])` becomes `run(layers)[name]`."""
    call, fetch, statement = runs[0].call, runs[0].fetch_expr, runs[0].visit.statement
    if isinstance(fetch, ast.Subscript) and _is_free_choice(facts, fetch):
        session = session_of(file, runs[0])
        given = [source(file, fetch.value), *([source(file, runs[0].feed_expr)] if runs[0].feed_expr else [])]
        first, last, code = in_place_of(call, call, f"{session}.run({', '.join(given)})")
        yield first, last, f"{code}[{ast.unparse(fetch.slice)}]"
    elif isinstance(statement, ast.Assign) and statement.value is call and isinstance(fetch, ast.List | ast.Tuple):
        targets = getattr(statement.targets[0], "elts", ())
        pairs = zip(targets, fetch.elts, strict=True) if len(targets) == len(fetch.elts) else ()
        after = ""
        for target, part in pairs:
            if isinstance(target, ast.Name) and isinstance(part, ast.Subscript) and _is_free_choice(facts, part):
                yield in_place_of(part, part, source(file, part.value))
                after += f"; {target.id} = {target.id}[{ast.unparse(part.slice)}]"
        if after:
            yield None, statement, after


def _is_free_choice(facts: ProgramIndex, member: ast.Subscript) -> bool:
    """Whether computing the other members too changes nothing."""
    held = facts.values(member.value)
    if (
        isinstance(member.slice, ast.Constant)
        or facts.nodes_at(member.slice)
        or not all(isinstance(one, Container) for one in held)
    ):
        return False
    contents = [one.content for one in held if isinstance(one, Container)]
    items = [
        item
        for content in contents
        for item in list(members(content))[slice(1, None, 2) if isinstance(content, Entries) else slice(None)]
    ]
    tensors = all(nodes_in(option) for item in items for option in options(item))
    return tensors and not any(
        node.kind is Kind.EFFECT or node.facts.get("consumes") for node in upstream(nodes_in(*items))
    )


def _run_before_the_loop(facts: ProgramIndex, file: File, runs: list[Run]) -> Iterator[Change]:
    """`for t in tensors: show(run(t))` becomes `for t in run(tensors): show(t)`, if each turn finds the same state."""
    run, fetch = runs[0], runs[0].fetch_expr
    loop = next((o for o in file.ancestors(run.call) if isinstance(o, ast.For) or hasattr(o, "generators")), None)
    header = getattr(loop, "generators", [loop])[-1]
    if not loop or not isinstance(fetch, ast.Name) or not (listing := _iterated(header.target, header.iter, fetch.id)):
        return
    turns = [visit for top in facts.visits_of[file.statement_of(loop)] for visit in top.subtree]
    cells = {read.cell for read in facts.reads_of[fetch]}
    uses = {read.expr for cell in cells for read in facts.reads_from[cell] if read.writers & set(turns)}
    nodes = upstream(node for one in runs for node in one.fetched)
    if (
        uses == {fetch}
        and all(event.expr is run.call for v in turns for event in v.events if event.action in _TOUCHING_STATE)
        and not any(node.kind is Kind.EFFECT or _differs_each_time(node) for node in nodes)
        and all(_is_settled(one, turns) for one in runs)
    ):
        given = [source(file, listing), *([source(file, run.feed_expr)] if run.feed_expr else [])]
        if not any("\n" in code for code in given[1:]):
            yield listing, listing, f"{session_of(file, run)}.run({', '.join(given)})"
            yield in_place_of(run.call, run.call, fetch.id)


def _nothing_for_no_op(facts: ProgramIndex, file: File, runs: list[Run]) -> Iterator[Change]:
    """In `run(train if learning else tf.no_op())`, the host chooses between an op and None."""
    for choice in (part for part in ast.walk(runs[0].fetch_expr) if isinstance(part, ast.IfExp)):
        yield from (
            in_place_of(arm, arm, "None") for arm in (choice.body, choice.orelse) if facts.callee(arm) == "no_op"
        )


def _iterated(target: ast.expr, listing: ast.expr, name: str) -> ast.expr | None:
    """The list or dictionary whose members a loop gives this name."""
    match target, listing:
        case ast.Name(id=own), ast.Name() | ast.Attribute() | ast.List() | ast.Tuple() if own == name:
            return listing
        case ast.Name(), ast.Call(func=ast.Attribute(value=table, attr="values"), args=[]):
            return _iterated(target, table, name)
        case ast.Tuple(elts=[_, value]), ast.Call(func=ast.Attribute(value=table, attr="items"), args=[]):
            return _iterated(value, table, name) or (
                table if isinstance(table, ast.Dict) and ast.unparse(value) == name else None
            )
        case ast.Tuple(elts=[_, value]), ast.Call(func=ast.Name(id="enumerate"), args=[inner]):
            return _iterated(value, inner, name)
        case ast.Tuple(elts=parts), ast.Call(func=ast.Name(id="zip"), args=columns) if len(parts) == len(columns):
            return next(filter(None, (_iterated(a, b, name) for a, b in zip(parts, columns, strict=True))), None)
    return None


def _differs_each_time(node: Node) -> bool:
    stateful = node.facts.get("consumes") or node.facts.get("may_update") or node.op in PER_RUN_OPS
    return bool(stateful or RANDOM_OPS.match(node.op) or "sample" in node.op or "Dropout" in node.op)


def _is_settled(run: Run, turns: list[Visit]) -> bool:
    """Whether the Session and the feed are the same before the loop as in each turn."""
    inside = set(ast.walk(run.call)) - {run.fetch_expr}
    reads = [read for read in run.visit.reads if read.expr in inside]
    parts = [part for read in reads for part in read.parts]
    cells = {*(read.cell for read in reads), *(part.cell for part in parts if isinstance(part, Container))}
    roots = {root for part in parts if isinstance(part, Host) for root in part.roots}
    return not (
        any(isinstance(node, ast.Call) and node is not run.call for node in inside)
        or any(write.cell in cells for visit in turns for write in visit.writes)
        or any(event.action == "mutate" and event.detail in roots for visit in turns for event in visit.events)
    )


def _metric_from_its_sums(facts: ProgramIndex, file: File, visits: list[Visit]) -> Iterator[Change]:
    """A metric's value needs no batch, so it is computed from sums that the first trace leaves with the host."""
    match statement := visits[0].statement:
        case ast.Assign(targets=[ast.Tuple(elts=[ast.Name() | ast.Attribute() as value, update])], value=call) if any(
            "sums" in node.facts for node in facts.made_at.get(call, ())
        ):
            sums = _beside(file, value, "sums")
            code = f"{source(file, update)} = {source(file, call)}[1]; {sums} = {source(file, update)}.sums"
            yield statement, statement, f"{code}; {source(file, value)} = {sums}.value()"


def _variables_without_gradients(facts: ProgramIndex, file: File, visits: list[Visit]) -> Iterator[Change]:
    """A statement that takes only the variables from `compute_gradients` gets them from a list of their own."""
    values = (option for visit in visits for value in visit.values.values() for option in options(value))
    if any(getattr(value, "op", "") == "compute_gradients" for value in values) or any(v.callees for v in visits):
        return
    for read in visits[0].reads:
        writer, name = min(read.writers, key=lambda visit: visit.order), read.expr
        making, holder = writer.statement, file.parents.get(name)
        made = [node.op for node in facts.made_at.get(getattr(making, "value", making), ())]
        listed = isinstance(holder, ast.comprehension) or ast.unparse(getattr(holder, "func", name)) in (
            "enumerate",
            "zip",
        )
        if len(read.writers) == 1 and made[:1] == ["compute_gradients"] and listed and isinstance(making, ast.Assign):
            if writer.frame.path == file.path and ast.unparse(making.targets[0]) == ast.unparse(name):
                variables = _beside(file, making.targets[0], "variables")
                yield None, making, f"; {variables} = [variable for _, variable in {ast.unparse(name)}]"
                yield name, name, f"[(None, variable) for variable in {variables}]"
            return


def _beside(file: File, target: ast.expr, ending: str) -> str:
    """A new name, or a new attribute of the same object."""
    owner, dot, word = ast.unparse(target).rpartition(".")
    return owner + dot + file.fresh(f"{word}_{ending}")
