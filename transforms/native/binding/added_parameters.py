"""A helper takes as a parameter what only a step can now supply: a tensor of its module, or its own placeholder."""

import ast
from collections.abc import Iterator

import libcst as cst

from tfmigrate.analysis.python.names import bound_names
from tfmigrate.analysis.tensorflow.domain.values import Bound, Class, Frame, Function, Kind, Read
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import statements_in
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import Change, SourceRewritten, source, spliced
from tfmigrate.transforms.native.slicing.value_paths import receiver_name

_MOST_CALLS = 12


def pass_globals(facts: ProgramIndex, files: Files, reads: list[tuple[Read, Frame]]) -> None:
    """Each read comes with the frame of the statement that led to it. Does nothing unless all can be served."""
    wanted: dict[ast.FunctionDef, dict[str, None]] = {}
    module = reads[0][0].cell.owner
    for read, start in reads:
        if read.cell.owner is not module or module.outer or not isinstance(read.expr, ast.Name):
            continue
        for function in _functions_between(read, start):
            if not all(_can_pass(facts, frame, module, read.cell.name) for frame in facts.frames_of[function]):
                return
            assert isinstance(function, ast.FunctionDef)
            wanted.setdefault(function, {})[read.cell.name] = None
    if not wanted:
        return
    file, changes, listed = files[module.path], [], []
    for function, names in wanted.items():
        changes.append(_with_parameters(function, list(names)))
        calls = dict.fromkeys(frame.call for frame in facts.frames_of[function])
        changes += [
            _with_arguments(file, call, [f"{name}={name}" for name in names])
            for call in calls
            if isinstance(call, ast.Call)
        ]
        place = Place(file.path, function.lineno)
        listed += [SignatureChange(place, function.name, f"also takes `{name}`") for name in names]
    raise SourceRewritten({file.path: spliced(file.text, changes)}, listed)


def pass_own_inputs(facts: ProgramIndex, files: Files) -> None:
    """A builder that is called from several lines and returns its placeholders gets them from those lines."""
    for function, frames in facts.frames_of.items():
        repeated = any(
            a.call is not b.call and are_twins(a, b) for a in frames[:_MOST_CALLS] for b in frames[:_MOST_CALLS]
        )
        if not isinstance(function, ast.FunctionDef) or not repeated:
            continue
        file = files[frames[0].path]
        made = {node.expr for f in frames for top in f.body for node in below(top, "made") if node.kind is Kind.INPUT}
        named = {
            s.targets[0].id: s
            for s in statements_in(function)
            if isinstance(s, ast.Assign)
            and s.value in made
            and isinstance(s.targets[0], ast.Name)
            and len(s.targets) == 1
        }
        if not made or len(named) < len(made) or not all(_can_leave(file, function, frames, s) for s in named.values()):
            continue
        changes = [_with_parameters(function, list(named)), *(_without(file, s) for s in named.values())]
        calls = dict.fromkeys(frame.call for frame in frames)
        at_calls = [_making_inputs(file, function, call, named) for call in calls]
        if all(at_calls):
            changes += [change for at_call in at_calls for change in at_call]
            place = Place(file.path, function.lineno)
            listed = [SignatureChange(place, function.name, f"also takes `{name}`") for name in named]
            raise SourceRewritten({file.path: spliced(file.text, changes)}, listed)


def _without(file: File, statement: ast.stmt) -> Change:
    """Leaves its line empty, if it has that to itself and its block has other statements."""
    block, line = file.block_of(statement), file.text.split("\n")[statement.lineno - 1]
    if line.strip() != source(file, statement) or all("placeholder" in ast.unparse(other) for other in block):
        return statement, statement, "pass"
    return ast.Pass(lineno=statement.lineno, col_offset=0), statement, ""


def are_twins(frame: Frame, other: Frame) -> bool:
    """Two calls of one function, on one object if it is a method, which may both happen."""
    first, second = frame.caller, other.caller
    if frame is other or not first or not second or first.trace is not second.trace or first.excludes(second):
        return False
    return frame.receiver is other.receiver and not first.is_outsiders and not second.is_outsiders


def _can_leave(file: File, function: ast.FunctionDef, frames: list[Frame], making: ast.Assign) -> bool:
    """Whether the placeholder is always made, and would be the same if each caller made it."""
    holders = list(file.ancestors(making))[1:]
    always = all(isinstance(outer, ast.With) for outer in holders[: holders.index(function)])
    visits = [visit for frame in frames for top in frame.body for visit in top.subtree]
    reads = [read for visit in visits if visit.statement is making for read in visit.reads]
    local = [read for read in reads if isinstance(read.cell.owner, Frame) and read.cell.owner.outer]
    same_self = all(
        (caller := read.visit.frame.caller)
        and read.value is caller.frame.receiver
        and read.cell.name == receiver_name(caller.frame.scope)
        for read in local
    )
    inside = set(visits)
    settled = not any(read.writers & inside for read in reads)
    plain = not function.decorator_list and not function.args.kwarg and not function.args.vararg and function.args.args
    here = all(frame.caller and frame.caller.frame.path == file.path for frame in frames)
    once = (
        sum(
            isinstance(n, ast.Name) and n.id == ast.unparse(making.targets[0])
            for n in ast.walk(function)
            if isinstance(getattr(n, "ctx", 0), ast.Store)
        )
        == 1
    )
    one_line = making.lineno == making.end_lineno
    return (
        always
        and same_self
        and settled
        and bool(plain)
        and here
        and once
        and one_line
        and not any(v.runs for v in visits)
    )


def _making_inputs(
    file: File, function: ast.FunctionDef, call: ast.AST | None, named: dict[str, ast.Assign]
) -> list[Change]:
    """`x, y = build()` becomes `x = placeholder(); _, y = build(x=x)`."""
    returns = [statement for statement in statements_in(function) if isinstance(statement, ast.Return)]
    results = [ast.unparse(part) for part in getattr(returns[0].value, "elts", ())] if len(returns) == 1 else []
    match statement := file.parents.get(call or function):
        case ast.Assign(targets=[ast.Tuple(elts=targets)]) if len(targets) == len(results) and named.keys() <= {
            *results
        }:
            holders = {name: targets[results.index(name)] for name in named}
            making = "".join(f"{ast.unparse(holders[name])} = {source(file, s.value)}; " for name, s in named.items())
            assert isinstance(call, ast.Call)
            given = _with_arguments(file, call, [f"{name}={ast.unparse(holder)}" for name, holder in holders.items()])
            if not any(ast.unparse(holder) == "_" for holder in holders.values()):
                return [(statement, None, making), *((holder, holder, "_") for holder in holders.values()), given]
    return []


def _functions_between(read: Read, start: Frame) -> Iterator[ast.AST]:
    """A nested function finds the name in the one that holds it."""
    for visit in read.visit.ancestors():
        if visit.frame is start:
            return
        holders = [frame for frame in visit.frame.enclosing if frame.function]
        if holders and holders[-1] not in start.enclosing:
            yield holders[-1].scope


def _can_pass(facts: ProgramIndex, frame: Frame, module: Frame, name: str) -> bool:
    call, caller, function = frame.call, frame.caller, frame.scope
    if not caller or not isinstance(call, ast.Call) or not isinstance(function, ast.FunctionDef):
        return False
    spec = function.args
    plain = not function.decorator_list and not spec.kwarg and not spec.vararg and bool(spec.args)
    callees = facts.values(call.func)
    plain &= not any(isinstance(given, ast.GeneratorExp) for given in call.args)
    direct = bool(callees) and all(isinstance(callee, Function | Bound | Class) for callee in callees)
    targets = {f.scope for visit in facts.visits_of[caller.statement] for f in visit.callees if f.call is call}
    scopes = [outer.scope for outer in (frame, *caller.frame.enclosing) if outer.outer]
    hidden = any(name in bound_names(scope) or name in _parameters(scope) for scope in scopes)
    here = frame.path == caller.frame.path == module.path
    return plain and direct and targets == {function} and here and not hidden


def _parameters(scope: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(getattr(scope, "args", ast.Pass())) if isinstance(node, ast.arg)}


def _with_parameters(function: ast.FunctionDef, names: list[str]) -> Change:
    spec = function.args
    parts: list[ast.arg | ast.expr] = [*spec.args, *spec.defaults, *spec.kwonlyargs, *filter(None, spec.kw_defaults)]
    last = max(parts, key=lambda part: (part.end_lineno, part.end_col_offset))
    star = ", *" * bool(spec.defaults and not spec.kwonlyargs)
    return None, last, star + "".join(f", {name}" for name in names)


def _with_arguments(file: File, call: ast.Call, arguments: list[str]) -> Change:
    """They go in front of the closing bracket, since an argument may have brackets of its own."""
    bracket = ast.Pass(lineno=call.end_lineno or 0, col_offset=(call.end_col_offset or 0) - 1)
    parsed = cst.ensure_type(cst.parse_expression(f"({ast.get_source_segment(file.text, call)})"), cst.Call)
    comma = ", " * bool(parsed.args and not isinstance(parsed.args[-1].comma, cst.Comma))
    return bracket, None, comma + ", ".join(arguments)
