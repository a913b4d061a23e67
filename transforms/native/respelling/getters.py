"""Properties that only return an attribute which held a graph value."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Frame
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.units import slot_of
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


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
