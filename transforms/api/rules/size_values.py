"""`x.shape[0].value`, told by its spelling, for code that the graph pass does not follow. A size is an `int` now."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.plan import EditPlan

_GIVEN_A_SHAPE = ("build", "compute_output_shape")


def migrate(plan: EditPlan) -> None:
    for node in plan.source.nodes(ast.Attribute):
        if node.attr == "value" and isinstance(node.ctx, ast.Load) and is_size(plan.source, node.value):
            plan.replace(node, "{0}", node.value)


def is_size(source: Source, expr: ast.expr) -> bool:
    wholes = [_taken_from(source, value) for value in source.values_of(expr) or [expr]]
    return all(whole and is_shape(source, whole, set()) for whole in wholes)


def _taken_from(source: Source, member: ast.AST) -> ast.AST | None:
    """What an index, a loop, an unpacking or `map` takes this expression, name or parameter out of."""
    holder = source.parents[member]
    if isinstance(member, ast.Subscript):
        return None if isinstance(member.slice, ast.Slice) else member.value
    if isinstance(holder, ast.For | ast.comprehension) and holder.target is member:
        return holder.iter
    if isinstance(member, ast.arg):
        match source.parents[source.parents[holder]]:
            case ast.Call(ast.Name("map"), [ast.Lambda(), whole]):
                return whole
    if isinstance(holder, ast.Tuple | ast.List) and isinstance(holder.ctx, ast.Store):
        if isinstance(outer := source.parents[holder], ast.Assign):
            return outer.value
        match getattr(outer, "iter", None):
            case ast.Call(ast.Name("enumerate"), [whole, *_]) if member is holder.elts[-1]:
                return whole
    return None


def is_shape(source: Source, expr: ast.AST, seen: set[ast.AST]) -> bool:
    """A name counts if it ever holds one, as in `shape = [size.value for size in shape]`."""
    match expr:
        case ast.Attribute(attr="shape") | ast.Call(ast.Attribute(attr="get_shape"), []):
            return True
        case (
            ast.Subscript(whole, ast.Slice())
            | ast.Call(ast.Name("list" | "tuple" | "reversed"), [whole])
            | ast.Call(ast.Attribute(whole, "with_rank" | "with_rank_at_least" | "merge_with"))
        ):
            return is_shape(source, whole, seen)
        case ast.Call():
            return source.callee(expr) == "tensorflow.TensorShape"
        case ast.arg(arg=name):
            return name.endswith("shape") and getattr(source.statement_of(expr), "name", "") in _GIVEN_A_SHAPE
    values = [value for value in source.values_of(expr) if value not in seen]
    seen.update(values)
    return any(is_shape(source, value, seen) for value in values)
