"""Puts TensorFlow 1 code another way, with the same meaning and line numbers, so that it can be planned."""

import ast
import re
from collections import defaultdict

from tfmigrate.analysis.tensorflow.domain.values import (
    Const,
    Container,
    Entries,
    Event,
    Frame,
    Kind,
    Node,
    Run,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.names.groups import RANDOM_OPS
from tfmigrate.analysis.tensorflow.program_index import COMPUTED, ProgramIndex, argument
from tfmigrate.transforms.editing.fresh_names import first_free, identifier, words
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.added_parameters import pass_own_inputs
from tfmigrate.transforms.native.binding.hoisting import Change, hoist, in_place_of, session_of, source, start_again
from tfmigrate.transforms.native.respelling.loading import load_directly, load_starts
from tfmigrate.transforms.native.respelling.lookups import default_collection, variable_itself
from tfmigrate.transforms.native.slicing.value_paths import expression_for

_STATE_LOOP = re.compile(
    r"for (?P<i>\w+), \((?P<c>\w+), (?P<h>\w+)\) in enumerate\((?P<key>[\w.]+)\):\n"
    r" +(?P<feed>\w+)\[(?P=c)\] = (?P<state>[\w.]+)\[(?P=i)\](\.c|\[0\])\n"
    r" +(?P=feed)\[(?P=h)\] = (?P=state)\[(?P=i)\](\.h|\[1\])"
)


def respell(facts: ProgramIndex, files: Files) -> None:
    """One kind at a time, since one may stand inside another."""
    for action, change in (
        ("by_name", _own_name),
        ("own_name", variable_itself),
        ("graph_collection", default_collection),
        ("fixed_rate", _fixed_rate),
        ("builtin_sum", _builtin_sum),
        ("variable_names", _named_variables),
        ("tensor_info", _bare_tensor),
        ("signature", _served_run),
        ("driver", _driven_run),
        ("import_saver", _own_saver),
    ):
        changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
        for event in facts.events(action):
            file = files[event.visit.frame.path]
            if changes[file].setdefault(event.expr, found := change(event, file)) != found:
                raise event.visit.blocked("TFM302", "what this stands for depends on who calls it", event.expr)
        start_again(changes)
    _name_merged_summaries(facts, files)
    _name_calls_before_sessions(facts, files)
    _run_tensors_for_ops(facts, files)
    _run_together(facts, files)
    _run_even_if_empty(facts, files)
    _feed_whole_states(facts, files)
    _spare_functions(facts, files)
    _assign_in_full(facts, files)
    _assign_one_by_one(facts, files)
    load_directly(facts, files)
    load_starts(facts, files)
    pass_own_inputs(facts, files)


def _own_name(event: Event, file: File) -> Change:
    """A tensor that was looked up by its name in the graph goes by the program's name for it."""
    statement = event.visit.statement
    code = expression_for(
        event.nodes[0],
        event.visit.frame,
        lambda cell: None if any(v.statement is statement for _, v, _ in cell.writes) else cell.name,
    )
    if code is None:
        raise event.visit.blocked("TFM302", "this looks a tensor up by name, and nothing here holds it", event.expr)
    match whole := file.parents.get(file.parents[event.expr]):
        case ast.Subscript(value=ast.Attribute(attr="outputs"), slice=ast.Constant(value=0)):
            return in_place_of(whole, whole, code)
    return in_place_of(event.expr, event.expr, code)


def _fixed_rate(event: Event, file: File) -> Change:
    is_tensor = getattr(event.expr, "attr", "").endswith(("_t", "_tensor"))
    return in_place_of(
        event.expr, event.expr, f"{file.tf}.constant({event.detail})" if is_tensor else str(event.detail)
    )


def _builtin_sum(event: Event, file: File) -> Change:
    visits = (visit for visit in event.visit.trace.visits if event.expr in visit.values)
    shared = not all(any(other.expr is event.expr for other in visit.events) for visit in visits)
    if shared or "sum" in file.binders or event.visit.frame.module.star_imports:
        raise event.visit.blocked("TFM301", "a graph value goes into `numpy.sum`, which cannot add it", event.expr)
    return in_place_of(event.expr, event.expr, "sum")


def _own_saver(event: Event, file: File) -> Change:
    """The import also added its variables and summaries to the graph's lists once more."""
    saver = event.nodes[0]
    later = event.visit.trace.events[event.visit.trace.events.index(event) :]
    listing = any(e.action in ("select", "gather", "saver", "optimize", "by_name") for e in later)
    code = expression_for(saver.facts["same_as"], event.visit.frame, lambda cell: cell.name)
    if listing or code is None:
        raise event.visit.blocked("TFM308", "the graph is used after another was imported into it", event.expr)
    return in_place_of(event.expr, event.expr, code)


def _named_variables(event: Event, file: File) -> Change:
    names, variables = source(file, event.expr), f"{file.tf}.global_variables()"
    name, variable = (
        first_free(["name", "wanted"], words([event.expr])),
        first_free(["v", "variable"], words([event.expr])),
    )
    return (
        event.expr,
        event.expr,
        f"[{variable} for {name} in {names} for {variable} in {variables} if {variable}.name == {name}]",
    )


def _bare_tensor(event: Event, file: File) -> Change:
    assert isinstance(event.expr, ast.Call)
    return in_place_of(event.expr, event.expr, source(file, argument(event.expr, 0, "tensor")))


def _served_run(event: Event, file: File) -> Change:
    """The outputs of a signature become a function of its inputs."""
    call, (first, given) = event.expr, event.detail
    assert isinstance(call, ast.Call)
    inputs, outputs = argument(call, first, "inputs"), argument(call, first + 1, "outputs")
    content = getattr(given, "content", None)
    pairs = content.known if isinstance(content, Entries) and not content.rest and not content.maybe else ()
    listed = all(isinstance(key, Const) and getattr(value, "op", "") == "placeholder" for key, value in pairs)
    if not pairs or not listed or not outputs or not isinstance(inputs, ast.Dict | ast.Name | ast.Attribute):
        raise event.visit.blocked(
            "TFM308", "the inputs of this signature are not a plain dictionary of placeholders", call
        )
    keys = [getattr(key, "value", "") for key, _ in pairs]
    fed = (
        [ast.unparse(value) for value in inputs.values]
        if isinstance(inputs, ast.Dict)
        else [f"{ast.unparse(inputs)}[{key!r}]" for key in keys]
    )
    names = [file.fresh(word, f"{word}_value") for word in map(identifier, keys)]
    feed = ", ".join(f"{key}: {name}" for key, name in zip(fed, names, strict=True))
    run = f"{file.tf}.get_default_session().run({source(file, outputs)}, {{{feed}}})"
    return outputs, outputs, f"lambda {', '.join(names)}: {run}"


def _driven_run(event: Event, file: File) -> Change:
    """The run that SciPy's optimizer or slim's loop made for itself."""
    call = event.expr
    assert isinstance(call, ast.Call)
    names = ("session", "feed_dict", "fetches") if event.detail == "minimize" else ("train_op",)
    given = {name: value for index, name in enumerate(names) if (value := argument(call, index, name))}
    taken = [*call.args, *call.keywords][: len(given)]
    in_front = {arg.value if isinstance(arg, ast.keyword) else arg for arg in taken} == set(given.values())
    if not taken or not in_front or len(call.args) > len(names) + (event.detail == "train"):
        raise event.visit.blocked("TFM302", "this call runs the graph, and its arguments are in an unusual order", call)
    code = {name: source(file, value) for name, value in given.items()}
    fetch = code.get("train_op")
    if event.detail == "minimize":
        fetch = f"({ast.unparse(call.func).removesuffix('.minimize')}.objective, {code.get('fetches', '[]')})"
    run = f"{code.get('session', f'{file.tf}.get_default_session()')}.run({fetch}, {code.get('feed_dict')}"
    return in_place_of(taken[0], taken[-1], f"lambda: {run.removesuffix(', None')})")


def keep_lists(facts: ProgramIndex, files: Files, run: Run) -> None:
    """`reset = tf.variables_initializer(some)` keeps the list instead, and each run of it says what to do with that."""
    made = {node for one in run.fetched for node in facts.made_at[one.expr]}
    runs = [other for other in facts.runs if made.intersection(other.fetched)]
    fetches = {other.fetch_expr for other in runs}
    alone = all(read.expr in fetches for read in facts.reads if made.intersection(read.nodes))
    if (
        not alone
        or not all(made.issuperset(other.fetched) for other in runs)
        or any(n.op != "variables_initializer" for n in made)
    ):
        return
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for node in made:
        file, call = files[node.visit.frame.path], node.expr
        assert isinstance(call, ast.Call)
        changes[file][call] = in_place_of(call, call, source(file, argument(call, 0, "var_list")))
    for other in runs:
        file, fetch = files[other.visit.frame.path], other.fetch_expr
        changes[file][fetch] = fetch, fetch, f"{file.tf}.variables_initializer({source(file, fetch)})"
    start_again(changes)


def _name_merged_summaries(facts: ProgramIndex, files: Files) -> None:
    """A Supervisor merged the summaries when it was made."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    names: dict[ast.stmt, str] = {}
    for event in facts.events("loop_summaries"):
        file, making = files[event.visit.frame.path], event.nodes[0].visit.statement
        if making not in names and isinstance(making, ast.Assign):
            names[making] = file.fresh("merged_summaries")
            changes[file][making] = making, None, f"{names[making]} = {file.tf}.summary.merge_all(); "
        if making in names:
            changes[file][event.expr] = event.expr, event.expr, names[making]
    start_again(changes)


def _name_calls_before_sessions(facts: ProgramIndex, files: Files) -> None:
    """In `model.load().sess.run(x)`, the Session goes but the call that led to it has to stay."""
    for run in facts.runs:
        owner = getattr(run.call.func, "value", None)
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        is_called = any(frame.call is owner for frame in run.visit.callees)
        on_session = getattr(run.call.func, "value", None) is not run.fetch_expr
        if on_session and is_called and owner and _does_more_than_return(run, owner):
            hoist({owner: files[run.visit.frame.path]})
            raise run.visit.blocked("TFM304", "this gets its Session from a call that does other things too", owner)


def _does_more_than_return(run: Run, call: ast.AST) -> bool:
    tops = (top for frame in run.visit.callees if frame.call is call for top in frame.body)
    return any(visit.made or visit.writes or visit.impure for top in tops for visit in top.subtree)


def _run_tensors_for_ops(facts: ProgramIndex, files: Files) -> None:
    """`sess.run(update.op)` only spared fetching a result that nothing takes."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for event in facts.events("op"):
        statement, file = event.visit.statement, files[event.visit.frame.path]
        runs = (r for r in event.visit.runs.values() if isinstance(statement, ast.Expr) and statement.value is r.call)
        if any(event.expr in (run.fetch_expr, *getattr(run.fetch_expr, "elts", ())) for run in runs):
            assert isinstance(event.expr, ast.Attribute)
            changes[file][event.expr] = in_place_of(event.expr, event.expr, source(file, event.expr.value))
    start_again(changes)


def _run_together(facts: ProgramIndex, files: Files) -> None:
    """A loop that runs each of a list of like assignments becomes one run of the list."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for call, runs in facts.sites.items():
        file, statement = files[runs[0].visit.frame.path], runs[0].visit.statement
        loop = file.parents.get(statement)
        if (
            not isinstance(loop, ast.For)
            or loop.body != [statement]
            or loop.orelse
            or getattr(statement, "value", None) is not call
        ):
            continue
        each = ast.dump(ast.Name(getattr(loop.target, "id", ""), ast.Load())) == ast.dump(runs[0].fetch_expr)
        alike = all(len({node.expr for node in run.fetched}) == 1 and "assign" in run.fetched[0].op for run in runs)
        sources = upstream(node for run in runs for node in run.fetched)
        plain = not any(RANDOM_OPS.match(node.op) or node.facts.get("consumes") for node in sources)
        if (
            each
            and alike
            and plain
            and isinstance(statement, ast.Expr)
            and runs[0].feed_expr is None
            and "#" not in source(file, loop)
        ):
            changes[file][loop] = _on_the_same_lines(
                loop, f"{session_of(file, runs[0])}.run({source(file, loop.iter)})"
            )
    start_again(changes)


def _run_even_if_empty(facts: ProgramIndex, files: Files) -> None:
    """`if len(ops) > 0: sess.run(ops)` needs no test, since running an empty list does nothing."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for call, runs in facts.sites.items():
        file, statement = files[runs[0].visit.frame.path], runs[0].visit.statement
        guard, listed = file.parents.get(statement), ast.unparse(runs[0].fetch_expr)
        if not isinstance(guard, ast.If) or guard.body != [statement] or guard.orelse or runs[0].feed_expr:
            continue
        tests = (listed, *(f"len({listed}){rest}" for rest in ("", " > 0", " != 0")))
        is_list = all(isinstance(value, Container) for value in facts.values(runs[0].fetch_expr))
        alone = isinstance(statement, ast.Expr) and statement.value is call
        text = source(file, guard)
        if is_list and alone and ast.unparse(guard.test) in tests and text.startswith("if") and "#" not in text:
            changes[file][guard] = _on_the_same_lines(guard, source(file, call))
    start_again(changes)


def _feed_whole_states(facts: ProgramIndex, files: Files) -> None:
    """A loop that feeds the `c` and `h` of each layer of a state becomes one entry for the whole state."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for event in facts.events("key"):
        loop = event.visit.parent.statement if event.visit.parent else None
        if isinstance(loop, ast.For) and len(loop.body) == 2 and (found := _STATE_LOOP.fullmatch(ast.unparse(loop))):
            file = files[event.visit.frame.path]
            if "#" not in source(file, loop):
                changes[file][loop] = _on_the_same_lines(loop, found.expand(r"\g<feed>[\g<key>] = \g<state>"))
    start_again(changes)


def _spare_functions(facts: ProgramIndex, files: Files) -> None:
    """In `loss = loss(y)`, the tensor gets another name, since steps call the function later."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for write in (write for write in facts.writes if isinstance(write.target, ast.FunctionDef | ast.ClassDef)):
        cell, file = write.cell, files[write.visit.frame.path]
        later = [value for _, visit, value in cell.writes if visit is not write.visit]
        if not any(map(facts.holds_deferred, later)) or file in changes:
            continue
        reads = [read for read in facts.reads_from[cell] if read.writers != {write.visit}]
        names = {*(read.expr for read in reads), *(w.target for w in facts.writes if w.cell is cell)} - {write.target}
        is_plain = all(isinstance(name, ast.Name) and name in file.parents for name in names)
        if is_plain and not any(
            write.value in options(r.value) for n in names for r in facts.reads_of.get(n or file.tree, ())
        ):
            fresh = file.fresh(f"{cell.name}_value", f"{cell.name}_tensor")
            changes[file] = {name: (name, name, fresh) for name in names if name}
    start_again(changes)


def _assign_in_full(facts: ProgramIndex, files: Files) -> None:
    """`w *= mask` gave the name a new tensor, and left the variable alone. TensorFlow 2 refuses it."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for statement, visits in facts.visits_of.items():
        held = facts.values(statement.target) if isinstance(statement, ast.AugAssign) else []
        if isinstance(statement, ast.AugAssign) and any(getattr(one, "kind", None) is Kind.VARIABLE for one in held):
            if any(isinstance(node, ast.Call) for node in ast.walk(statement.target)):
                raise visits[0].blocked(
                    "TFM306", "this changes a name that holds a variable, and has to call to get it"
                )
            file, value = files[visits[0].frame.path], statement.value
            target, code = ast.unparse(statement.target), source(file, value)
            sign = ast.unparse(ast.BinOp(ast.Name("a"), statement.op, ast.Name("b"))).split()[1]
            is_atom = isinstance(value, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.Constant)
            right = code if is_atom and "\n" not in code else f"({code})"
            changes[file][statement] = _on_the_same_lines(statement, f"{target} = {target} {sign} {right}")
    start_again(changes)


def _assign_one_by_one(facts: ProgramIndex, files: Files) -> None:
    """In `x, loss = model.x, model.loss`, the input stays and the tensor moves."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for statement, visits in facts.visits_of.items():
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(names) == len(values):
                kinds = {one.kind for value in values for one in facts.values(value) if isinstance(one, Node)}
                targets, codes = [ast.unparse(name) for name in names], [ast.unparse(value) for value in values]
                plain = all(re.fullmatch(r"[\w.]+", code) for code in (*targets, *codes))
                apart = not any(f"{code}.".startswith(f"{target}.") for code in codes for target in targets)
                if Kind.INPUT in kinds and kinds & set(COMPUTED) and plain and apart and _runs_in(visits[0].frame):
                    code = "; ".join(f"{target} = {code}" for target, code in zip(targets, codes, strict=True))
                    changes[files[visits[0].frame.path]][statement] = _on_the_same_lines(statement, code)
    start_again(changes)


def _on_the_same_lines(statement: ast.stmt, code: str) -> Change:
    return statement, statement, code + "\n" * ((statement.end_lineno or 0) - statement.lineno - code.count("\n"))


def _runs_in(frame: Frame) -> bool:
    return frame.outer is None or any(visit.runs for top in frame.body for visit in top.subtree)
