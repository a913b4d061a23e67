"""Keeps continuation lines under their opening bracket when a name to its left changes length."""

import ast
from collections.abc import Iterator
from typing import Any

import libcst as cst


def aligned_brackets(statement: ast.AST, name: ast.expr) -> Iterator[ast.expr]:
    """The outermost calls and displays that open after a name, and have a later line under their first item."""
    for node in ast.iter_child_nodes(statement):
        if isinstance(node, ast.stmt) or getattr(node, "end_lineno", name.lineno + 1) <= name.lineno:
            continue
        items = _items(node)
        opens_after = items and (items[0].lineno, True) == (name.end_lineno, items[0].col_offset > name.col_offset)
        unbracketed = isinstance(node, ast.Tuple) and isinstance(statement, ast.stmt | ast.Subscript | ast.Yield)
        if (
            opens_after
            and not unbracketed
            and isinstance(node, ast.expr)
            and any(_is_under(item, items[0]) for item in items)
        ):
            yield node
        else:
            yield from aligned_brackets(node, name)


def _items(node: ast.AST) -> list[Any]:
    if isinstance(node, ast.Call):
        return [*node.args, *node.keywords]
    if isinstance(node, ast.Dict):
        return [key for key in node.keys if key]
    return node.elts if isinstance(node, ast.List | ast.Tuple) else []


def _is_under(item: ast.expr, first: ast.expr) -> bool:
    return item.lineno > first.lineno and item.col_offset == first.col_offset


def shifted(columns: int, node: cst.CSTNode) -> Any:
    class Shifter(cst.CSTTransformer):
        def on_leave(self, original_node: Any, updated_node: Any) -> Any:
            if isinstance(updated_node, cst.ParenthesizedWhitespace):
                return updated_node.with_changes(last_line=moved(updated_node.last_line))
            if isinstance(updated_node, cst.EmptyLine) and updated_node.comment:
                return updated_node.with_changes(whitespace=moved(updated_node.whitespace))
            return updated_node

    def moved(space: cst.SimpleWhitespace) -> cst.SimpleWhitespace:
        return space if space.value.strip(" ") else cst.SimpleWhitespace(" " * (len(space.value) + columns))

    return node.visit(Shifter())
