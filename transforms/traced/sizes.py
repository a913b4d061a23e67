"""A shape holds plain numbers and None now, where TensorFlow 1 had `Dimension` objects."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.api.rules import size_values
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.plan import EditPlan

_SOUNDS_LIKE_A_SIZE = re.compile(r"shape|dim|size|depth|len|width|height|channel|units", re.IGNORECASE)
_METHODS = ("assert_is_compatible_with", "is_compatible_with", "merge_with")
_COMBINE_SIZES = ("prod", "product", "reduce", "sum", "max", "min")


def read_sizes(plan: EditPlan) -> None:
    """A number has no `value`."""
    source = plan.source
    for node in source.nodes(ast.Attribute):
        if node.attr != "value" or not isinstance(node.ctx, ast.Load) or source.whole_chain(node) in source.references:
            continue
        parent = source.parents[node]
        is_whole = isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
        if is_whole or getattr(parent, "func", None) is node:
            continue
        is_plain = size_values.is_size(source, node.value) and "dims" not in ast.unparse(node)
        if is_plain or _is_computed(source, node.value):
            plan.replace(node, "{0}", node.value)
        elif _may_be_size(source, node.value):
            plan.replace(node, 'getattr({0}, "value", {0})', node.value)


def _is_computed(source: Source, node: ast.AST) -> bool:
    """Arithmetic on sizes gave a `Dimension` too."""
    match node:
        case ast.BinOp(left, _, right):
            return any(size_values.is_size(source, part) or _is_computed(source, part) for part in (left, right))
        case ast.Call(_, arguments) if label(node) in _COMBINE_SIZES:
            return any(size_values.is_shape(source, part, set()) for part in arguments)
    return False


def _may_be_size(source: Source, node: ast.expr) -> bool:
    for value in (node, *source.values_of(node)):
        holder = source.parents[value]
        taken_from = getattr(holder, "iter", None) or value
        is_item = isinstance(value, ast.Subscript) and not isinstance(getattr(value.slice, "value", 0), str)
        if is_item or _SOUNDS_LIKE_A_SIZE.search(f"{label(value) or getattr(value, 'arg', '')} {label(taken_from)}"):
            return True
        if isinstance(holder, ast.Tuple) and "shape" in ast.unparse(source.statement_of(value)):
            return True
        if _is_computed(source, value) or label(value) == "merge_with":
            return True
    return False


def used_as_dimensions(source: Source) -> list[ast.expr]:
    """Sizes that are asked what only a `Dimension` answers, or that it answered otherwise for an unknown size."""
    found = [member.value for member in source.nodes(ast.Attribute) if member.attr in _METHODS]
    found = [size for size in found if _shapes_of(source, size)]
    for test in source.nodes(ast.Compare):
        shapes = _shapes_of(source, test.left) if len(test.ops) == 1 else []
        # An array has a `shape` too, but no unknown size.
        is_of_tensor = all(isinstance(shape, ast.Call) for shape in shapes)
        minds_unknown = not isinstance(test.ops[0], ast.Eq | ast.In | ast.NotIn) and is_of_tensor
        if shapes and (literal(test.comparators[0]) is None or minds_unknown):
            found.append(test.left)
    return found


def _shapes_of(source: Source, size: ast.expr) -> list[ast.AST]:
    """The `x.shape` and `x.get_shape()` that it is an item of. None if it may be anything else."""
    shapes: list[ast.AST] = []
    for value in source.values_of(size) or [size]:
        if not isinstance(value, ast.Subscript) or isinstance(value.slice, ast.Slice):
            return []
        shapes += source.values_of(value.value) or [value.value]
    return shapes if all(map(_is_shape_itself, shapes)) else []


def _is_shape_itself(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("self")):
            return False
        case ast.Attribute(attr="shape") | ast.Call(ast.Attribute(attr="get_shape"), []):
            return True
    return False
