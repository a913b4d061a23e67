"""A helper takes as a parameter what only a step can now supply: a tensor of its module."""

import ast
from collections.abc import Iterator

import libcst as cst

from tfmigrate.analysis.python.names import bound_names
from tfmigrate.analysis.tensorflow.domain.values import Bound, Class, Frame, Function, Read
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import Change, SourceRewritten, spliced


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


def are_twins(frame: Frame, other: Frame) -> bool:
    """Two calls of one function, on one object if it is a method, which may both happen."""
    first, second = frame.caller, other.caller
    if frame is other or not first or not second or first.trace is not second.trace or first.excludes(second):
        return False
    return frame.receiver is other.receiver and not first.is_outsiders and not second.is_outsiders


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
