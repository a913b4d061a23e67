"""Tests of a value's exact class. The tensors of a graph were `tf.Tensor`s, and now have a subclass of their own."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_LOOKS_UP = ast.Compare | ast.Subscript | ast.Assign
_TENSOR = "tensorflow.Tensor"


def migrate(plan: EditPlan) -> None:
    """In a file that names the class other than for `isinstance`, a class that is taken is the one that TF1 gave."""
    source = plan.source
    nodes: list[ast.expr] = [*source.nodes(ast.Call), *source.nodes(ast.Attribute)]
    asked = [(node, value) for node in nodes if (value := _whose_class(source, node))]
    if not asked or not (plan.assume_tf1 or source.uses_compat):
        return
    in_tables = any(_is_tensor(source, node) and _is_in_a_table(source, node) for node in source.references)
    for node, value in asked:
        test = source.parents[node]
        if _is_equality(test) and (other := _other_side(test, node)) and _is_tensor(source, other):
            assert isinstance(test, ast.Compare)
            function = plan.spell("tensorflow.is_symbolic_tensor", test)
            plan.replaced.add(source.references[other])
            plan.settled.add(source.references[other])
            negation = "not " if isinstance(test.ops[0], ast.IsNot | ast.NotEq) else ""
            plan.replace(test, f"{negation}{function}({{0}})", value)
        elif _names_the_class(source, node) or (in_tables and isinstance(test, _LOOKS_UP)):
            plan.replace(node, f"{plan.spell(f'{SUPPORT}.ops.class_of', node)}({{0}})", value)


def _whose_class(source: Source, node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name("type"), [value], []) if not source.stores("type", node):
            return None if isinstance(value, ast.Starred) else value
        case ast.Attribute(value, "__class__", ast.Load()):
            return value
    return None


def _is_tensor(source: Source, node: ast.AST) -> bool:
    return source.name_of(node) == _TENSOR


def _is_in_a_table(source: Source, node: ast.AST) -> bool:
    """Compared, or kept in a container that is not an argument of `isinstance` or an annotation."""
    holder = source.parents[node]
    if isinstance(holder, ast.Tuple | ast.List | ast.Set | ast.Dict):
        return not isinstance(source.parents[holder], ast.Call | ast.Subscript)
    return isinstance(holder, ast.Compare) and not isinstance(source.parents[holder], ast.Subscript)


def _is_equality(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Compare)
        and len(node.ops) == 1
        and isinstance(node.ops[0], ast.Is | ast.IsNot | ast.Eq | ast.NotEq)
    )


def _other_side(test: ast.AST, side: ast.AST) -> ast.expr | None:
    assert isinstance(test, ast.Compare)
    return next((other for other in (test.left, *test.comparators) if other is not side), None)


def _names_the_class(source: Source, node: ast.AST) -> bool:
    """As in `type(x).__name__ == "Tensor"`."""
    name = source.parents[node]
    test = source.parents.get(name)
    if getattr(name, "attr", "") != "__name__" or not isinstance(test, ast.Compare):
        return False
    return any(isinstance(part, ast.Constant) and part.value == "Tensor" for part in ast.walk(test))
