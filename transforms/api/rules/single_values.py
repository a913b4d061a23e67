"""numpy 2.4 no longer takes an array of one element for a number."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.transforms.api.arguments import Arguments, literal
from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.api.source import Source

_FIELD = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")
_REDUCING = re.compile(r"numpy\.(arg(max|min)|a?max|a?min|mean|sum|std)")
_ELEMENTWISE = re.compile(r"numpy\.(abs|absolute|sqrt|exp|log|round|floor|ceil|random\.(normal|uniform))")
_DRAWING = re.compile(r"numpy\.random\.(rand|randn|random|random_sample)")


def migrate(plan: Plan) -> None:
    for number in _numbers(plan.source) if plan.source.uses("numpy") else ():
        if _is_array(plan.source, plan.source.definition(number)):
            plan.replace(number, "{0:atom}.item()", number)


def _numbers(source: Source) -> Iterator[ast.expr]:
    for call in source.nodes(ast.Call):
        if getattr(call.func, "id", "") in ("int", "float") and len(call.args) == 1:
            yield call.args[0]
    for node in source.nodes(ast.BinOp):
        if isinstance(node.op, ast.Mod) and isinstance(text := literal(node.left), str):
            kinds = [kind for kind in _FIELD.findall(text) if kind != "%"]
            values = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
            pairs = zip(kinds, values, strict=True) if len(kinds) == len(values) else ()
            yield from (value for kind, value in pairs if kind in "diefg")


def _is_array(source: Source, node: ast.AST | None) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_array(source, node.left) or _is_array(source, node.right)
    if not isinstance(node, ast.Call):
        return False
    name = source.callee(node)
    if _ELEMENTWISE.fullmatch(name) and node.args:
        return isinstance(node.args[0], ast.List) or _is_array(source, node.args[0])
    if _REDUCING.fullmatch(name):
        return literal(Arguments(node, ("a", "axis")).get("axis")) in (1, 2, 3)
    size = Arguments(node, ("size",) if _DRAWING.fullmatch(name) else ()).get("size")
    return name.startswith("numpy.random.") and literal(size) == 1
