"""Leaves out the options of a function that no caller gives.

The parameters after one that goes can then be given only by keyword, and a function that takes any keyword stays
whole. So a caller that was not seen gets a TypeError, and never another result.
"""

import ast
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tfmigrate.core.walking import walk
from tfmigrate.project.text import split_lines
from tfmigrate.transforms.bundling import folding

_LINE_LENGTH = 120
# They hand their arguments on as they get them.
_PLAIN_DECORATORS = ("add_arg_scope", "classmethod", "contextlib.contextmanager")


class Parameter(NamedTuple):
    node: ast.arg
    default: ast.expr | None
    # None if it is given only by keyword.
    place: int | None


def parameters(function: ast.FunctionDef) -> list[Parameter]:
    given = function.args
    defaults = [*[None] * (len(given.args) - len(given.defaults)), *given.defaults]
    placed = [Parameter(*pair, place) for place, pair in enumerate(zip(given.args, defaults, strict=True))]
    return placed + [Parameter(*pair, None) for pair in zip(given.kwonlyargs, given.kw_defaults, strict=True)]


@cache
def options_of(function: ast.FunctionDef) -> list[Parameter]:
    """The parameters that have a plain default, and keep their value throughout."""
    given = function.args
    if given.vararg or given.kwarg or given.posonlyargs:
        return []
    if any(ast.unparse(decorator) not in _PLAIN_DECORATORS for decorator in function.decorator_list):
        return []
    inside = [node for statement in function.body for node in walk(statement)]
    bound = {node.id for node in inside if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    bound |= {node.arg for node in inside if isinstance(node, ast.arg)}
    return [p for p in parameters(function) if isinstance(p.default, ast.Constant) and p.node.arg not in bound]


def without(text: str, absent: frozenset[str], indent: int) -> str:
    """`text` is one function at the left margin. It stays as it is unless it gets shorter."""
    new, gone = text, set[str]()
    for parameter in parameters(function := _parsed(text)):
        if (name := parameter.node.arg) in absent and isinstance(parameter.default, ast.Constant):
            is_read = any(isinstance(node, ast.Name) and node.id == name for node in walk(function))
            if folded := folding.without(new, name, parameter.default) if is_read else new:
                function = function if folded == new else _parsed(folded)
                new, gone = folded, gone | {name}
    if gone and function.returns:
        lines = split_lines(new)
        new = "".join(
            [
                *lines[: function.lineno - 1],
                _heading(new, function, gone, indent),
                *lines[function.returns.end_lineno :],
            ]
        )
    return new if new.count("\n") < text.count("\n") else text


def _parsed(text: str) -> ast.FunctionDef:
    (function,) = ast.parse(text).body
    assert isinstance(function, ast.FunctionDef)
    return function


def _heading(text: str, function: ast.FunctionDef, gone: set[str], indent: int) -> str:
    def spelled(node: ast.AST | None) -> str:
        return (node and ast.get_source_segment(text, node)) or ""

    def remaining() -> Iterator[str]:
        is_by_keyword = has_star = False
        for node, default, place in parameters(function):
            is_by_keyword = is_by_keyword or place is None or node.arg in gone
            if node.arg not in gone:
                yield from ["*"] if is_by_keyword and not has_star else []
                has_star = is_by_keyword
                yield f"{spelled(node)} = {spelled(default)}" if default else spelled(node)

    parts, opening, closing = list(remaining()), f"def {function.name}(", f") -> {spelled(function.returns)}:\n"
    for inside in (", ".join(parts), f"\n    {', '.join(parts)}\n"):
        if max(map(len, (opening + inside + closing).splitlines())) + indent <= _LINE_LENGTH:
            return opening + inside + closing
    return opening + "".join(f"\n    {part}," for part in parts) + "\n" + closing
