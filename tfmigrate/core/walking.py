"""Walks syntax trees in `ast`'s order and several times as fast, leaving out operators and `Load` or `Store`."""

import ast
from collections.abc import Iterator

_PLAIN_FIELDS = ("ctx", "id", "attr", "arg", "op", "ops", "type_comment")
_IMPORTS = (ast.Import, ast.ImportFrom)
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


def _kinds(kind: type[ast.AST]) -> Iterator[type[ast.AST]]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _kinds(subclass)


CHILD_FIELDS = {
    kind: [] if kind is ast.Constant else [field for field in kind._fields if field not in _PLAIN_FIELDS]
    for kind in _kinds(ast.AST)
}
_BLOCK_FIELDS = {
    kind: [] if issubclass(kind, ast.expr | ast.Expression) else [field for field in _BLOCKS if field in kind._fields]
    for kind in CHILD_FIELDS
}


def children(node: ast.AST) -> list[ast.AST]:
    found: list[ast.AST] = []
    for field in CHILD_FIELDS[type(node)]:
        value = getattr(node, field, None)
        if isinstance(value, ast.AST):
            found.append(value)
        elif value and isinstance(value, list):
            found += [item for item in value if isinstance(item, ast.AST)]
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    found = [node]
    for inner in found:  # grows as it is walked
        for field in CHILD_FIELDS[type(inner)]:
            value = getattr(inner, field, None)
            if type(value) in CHILD_FIELDS:
                found.append(value)  # type: ignore[arg-type]
            elif value and type(value) is list:
                found += [item for item in value if type(item) in CHILD_FIELDS]
    return found


def statements_in(node: ast.AST) -> Iterator[ast.stmt]:
    """Every statement under the node, without visiting expressions."""
    for field in _BLOCK_FIELDS[type(node)]:
        for child in getattr(node, field, ()):
            if isinstance(child, ast.stmt):
                yield child
            if _BLOCK_FIELDS[type(child)]:
                yield from statements_in(child)


def imports_in(node: ast.AST) -> list[ast.Import | ast.ImportFrom]:
    return [statement for statement in statements_in(node) if isinstance(statement, _IMPORTS)]


def first_line(statement: ast.stmt) -> int:
    """With its decorators."""
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
