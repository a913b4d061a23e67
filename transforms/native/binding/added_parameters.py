"""A helper takes as a parameter what only a step can now supply: a tensor of its module or its object."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator

import libcst as cst

from tfmigrate.analysis.python.names import bound_names
from tfmigrate.analysis.tensorflow.domain.values import Bound, Class, Frame, Function, Kind, Node, Read
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import Change, SourceRewritten, spliced
from tfmigrate.transforms.native.slicing.units import Units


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


def pass_attributes(units: Units, files: Files) -> None:
    """A method that a builder calls takes the tensors that it used to find on its object. The innermost goes first."""
    facts = units.facts
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    listed = []
    for method, frames in list(facts.frames_of.items()):
        if not isinstance(method, ast.FunctionDef) or method in units.homes or not frames or not frames[0].receiver:
            continue
        file, reads = files[frames[0].path], _tensor_attributes(units, method)
        names = list(dict.fromkeys(read.cell.name for read in reads))
        calls = dict.fromkeys(frame.call for frame in frames if frame.caller and not frame.caller.is_outside_call)
        if not names or not all(_can_pass_attributes(facts, frame, names) for frame in frames):
            continue
        named = [
            n for n in walk(method) if isinstance(n, ast.Attribute) and n.attr in names and label(n.value) == "self"
        ]
        if any(not isinstance(node.ctx, ast.Load) for node in named) or not all(map(_is_surely_set, reads)):
            continue
        if not changes[file].keys().isdisjoint([*walk(method), *(file.function_of(call) for call in calls if call)]):
            continue
        changes[file][method] = _with_parameters(method, names)
        changes[file].update({node: (node, node, node.attr) for node in named})
        by_name = bool(method.args.defaults or method.args.kwonlyargs)
        for call in (call for call in calls if isinstance(call, ast.Call)):
            given = [f"{name}=" * (by_name or bool(call.keywords)) + f"self.{name}" for name in names]
            changes[file][call] = _with_arguments(file, call, given)
        listed.append(
            SignatureChange(Place(file.path, method.lineno), method.name, f"also takes `{'`, `'.join(names)}`")
        )
    if listed:
        texts = {file.path: spliced(file.text, list(found.values())) for file, found in changes.items() if found}
        raise SourceRewritten(texts, listed)


def _tensor_attributes(units: Units, method: ast.FunctionDef) -> list[Read]:
    found = (
        read for node in walk(method) for read in units.facts.reads_of.get(node, ()) if isinstance(node, ast.Attribute)
    )
    own = (read for read in found if read.cell.owner is read.visit.frame.enclosing[-2].receiver)
    kept = (
        read for read in own if not units.is_remade(read.cell) and label(getattr(read.expr, "value", None)) == "self"
    )
    return [
        r for r in kept if isinstance(r.value, Node) and (r.value in units.facts.deferred or r.value.kind is Kind.INPUT)
    ]


def _is_surely_set(read: Read) -> bool:
    """Before the method was called, and under every setting that leads to the call."""
    caller = read.visit.frame.enclosing[-2].caller
    assert caller
    around = set(caller.ancestors())
    choices = (outer for writer in read.writers for outer in writer.ancestors() if outer not in around and outer.inner)
    is_before = all(writer.order < caller.order for writer in read.writers)
    return is_before and all(
        isinstance(outer.statement, ast.With) or is_main_guard(outer.statement) or caller.is_outside_call
        for outer in choices
    )


def _can_pass_attributes(facts: ProgramIndex, frame: Frame, names: list[str]) -> bool:
    method, call, caller = frame.scope, frame.call, frame.caller
    assert isinstance(method, ast.FunctionDef)
    used = {
        getattr(node, "id", None) or getattr(node, "arg", None)
        for node in walk(method)
        if not isinstance(node, ast.keyword)
    }
    if (
        method.decorator_list
        or method.args.kwarg
        or method.args.vararg
        or used & set(names)
        or method.name.startswith("__")
    ):
        return False
    namesakes = (
        c for c in walk(facts.modules.trees[frame.path]) if isinstance(c, ast.FunctionDef) and c.name == method.name
    )
    if (
        not caller
        or sum(1 for _ in namesakes) > 1
        or any(name in dir(builtins) or name.startswith("__") for name in names)
    ):
        return False
    if caller.is_outside_call:
        return True
    is_direct = isinstance(call, ast.Call) and ast.unparse(call.func) == f"self.{method.name}"
    targets = {f.scope for visit in facts.visits_of[caller.statement] for f in visit.callees if f.call is call}
    return is_direct and targets == {method} and caller.frame.path == frame.path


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
