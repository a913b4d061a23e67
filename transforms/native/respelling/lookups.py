"""Respells what a program asks of a graph object, where it can be had without one."""

import ast

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.domain.values import Event
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.hoisting import Change, in_place_of, source


def variable_itself(event: Event, file: File) -> Change:
    """`graph.get_tensor_by_name(variable.name)` becomes `variable`."""
    match event.expr:
        case ast.Call(func=ast.Attribute(value=graph), args=[ast.Attribute(value=variable)]) if event.detail:
            if _only_names(graph) and isinstance(variable, ast.Name | ast.Attribute | ast.Subscript):
                return in_place_of(event.expr, event.expr, source(file, variable))
    raise event.visit.blocked("TFM308", "this looks up a name that may not be a variable's in that graph", event.expr)


def default_collection(event: Event, file: File) -> Change:
    """`graph.get_collection(...)` becomes `tf.get_collection(...)`, if that graph is the default."""
    roots = (
        b.local
        for b in source_of(file.tree).bindings
        if b.statement in file.tree.body and canonical(b.target) == "tensorflow"
    )
    match event.expr:
        case ast.Call(func=ast.Attribute(value=graph)) if event.detail and _only_names(graph):
            if root := next((name for name in roots if name != "*"), None):
                return in_place_of(graph, graph, root)
    raise event.visit.blocked("TFM308", "this uses a collection of a graph that may not be the default", event.expr)


def _only_names(graph: ast.expr) -> bool:
    """Whether nothing is lost if the expression is not evaluated."""
    if isinstance(graph, ast.Call):
        return (dotted(graph.func) or "").endswith("get_default_graph")
    return dotted(graph) is not None
