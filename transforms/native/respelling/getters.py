"""Properties that only return an attribute which held a graph value."""

import ast
from collections.abc import Iterator

from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.units import slot_of
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


def remove_getters(bindings: Bindings) -> Iterator[SignatureChange]:
    """Those that nothing in the project uses, and whose attribute is gone."""
    facts = bindings.facts
    for instance in (instance for trace in facts.traces for instance in trace.instances if instance.cls):
        for cls in instance.cls.lineage():  # type: ignore[union-attr]
            file = bindings.files[cls.frame.path]
            for member in (member for member in cls.node.body if _got(member) and member not in file.gone):
                cell, frames = instance.cells[_got(member)], facts.frames_of.get(member, ())
                is_unused = all(frame.caller and frame.caller.is_outside_call for frame in frames)
                if is_unused and (slot_of(cell) in bindings.locals or cell in bindings.inputs.renamed):
                    assert isinstance(member, ast.FunctionDef)
                    file.delete(member)
                    yield SignatureChange(Place(file.path, member.lineno), member.name, "is gone with its tensor")


def _got(member: ast.stmt) -> str:
    """The attribute that a property returns, if that is all it does."""
    if isinstance(member, ast.FunctionDef) and list(map(ast.unparse, member.decorator_list)) == ["property"]:
        match member.body[ast.get_docstring(member) is not None :]:
            case [ast.Return(value=ast.Attribute(value=ast.Name(id=owner), attr=name))] if not name.startswith("__"):
                return name if owner == receiver_name(member) else ""
    return ""
