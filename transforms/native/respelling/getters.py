"""Properties that only return an attribute which held a graph value."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import HOST, Frame, nodes_in
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.binding.hoisting import Change, start_again
from tfmigrate.transforms.native.slicing.units import slot_of
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


def bypass_getters(facts: ProgramIndex, files: Files, statements: list[ast.AST]) -> None:
    """`model.cost` becomes `model._cost`, where the line that blocks is a property which only returns that."""
    getters = {frame.scope: _got(frame) for frames in facts.frames_of.values() for frame in frames if _got(frame)}
    if not any(visit.frame.scope in getters for statement in statements for visit in facts.visits_of[statement]):
        return
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for frame in (frame for scope in getters for frame in facts.frames_of[scope]):
        use, caller = frame.call, frame.caller
        if caller and isinstance(use, ast.Attribute) and nodes_in(caller.values.get(use, HOST)):
            called = (
                other for visit in facts.visits_of[caller.statement] for other in visit.callees if other.call is use
            )
            if all(getters.get(other.scope) == getters[frame.scope] for other in called):
                name = ast.Pass(
                    lineno=use.end_lineno or 0, col_offset=(use.end_col_offset or 0) - len(use.attr.encode())
                )
                changes[files[caller.frame.path]][use] = name, use, getters[frame.scope]
    start_again(changes)


def remove_getters(bindings: Bindings) -> Iterator[SignatureChange]:
    """Those that nothing in the project uses, and whose attribute is gone."""
    for scope, frames in list(bindings.facts.frames_of.items()):
        if (
            not frames
            or not _got(frames[0])
            or not all(frame.caller and frame.caller.is_outside_call for frame in frames)
        ):
            continue
        cells = [read.cell for frame in frames for visit in frame.body for read in visit.reads]
        if any(slot_of(cell) in bindings.locals or cell in bindings.inputs.renamed for cell in cells):
            assert isinstance(scope, ast.FunctionDef)
            bindings.files[frames[0].path].delete(scope)
            yield SignatureChange(Place(frames[0].path, scope.lineno), scope.name, "is gone with its tensor")


def _got(frame: Frame) -> str:
    """The attribute that a property returns, if that is all it does."""
    if frame.function and frame.function.flavour == "property" and isinstance(frame.scope, ast.FunctionDef):
        match frame.scope.body[ast.get_docstring(frame.scope) is not None :]:
            case [ast.Return(value=ast.Attribute(value=ast.Name(id=owner), attr=name))] if not name.startswith("__"):
                return name if owner == receiver_name(frame.scope) else ""
    return ""
