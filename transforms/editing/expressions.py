"""Builds libcst expressions from source text, with the parentheses that their place needs."""

import ast
from functools import lru_cache
from typing import Any

import libcst as cst

_ATOMS = (
    *(cst.Name, cst.Attribute, cst.Call, cst.Subscript, cst.BaseString, cst.BaseNumber),
    *(cst.List, cst.Dict, cst.Set, cst.ListComp, cst.DictComp, cst.SetComp),
)
_BINDS_TIGHTLY = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Compare, ast.BoolOp, ast.Await, ast.Starred, ast.IfExp)


class Hole:
    """Formats as code. `{0:atom}` adds the parentheses that an operand needs."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __format__(self, spec: str) -> str:
        return atom(self.code) if spec == "atom" else self.code


def atom(code: str) -> str:
    """The expression, in parentheses unless it can be an operand as it is."""
    node = _parse(code)
    return code if node.lpar or isinstance(node, _ATOMS) else f"({code})"


def in_place_of(node: ast.AST, parent: ast.AST | None, current: Any, code: str) -> cst.BaseExpression:
    """`current` is the node's libcst twin, whose parentheses stay."""
    new = _parse(code)
    if current.lpar and not new.lpar and not isinstance(node, ast.Tuple | ast.GeneratorExp):
        return new.with_changes(lpar=current.lpar, rpar=current.rpar)
    called_or_indexed = isinstance(parent, ast.Call | ast.Subscript) and next(ast.iter_child_nodes(parent)) is node
    tight = called_or_indexed or isinstance(parent, (*_BINDS_TIGHTLY, ast.comprehension, ast.FormattedValue))
    if tight and not new.lpar and not isinstance(new, _ATOMS):
        return new.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return new


@lru_cache(maxsize=1024)
def _parse(code: str) -> cst.BaseExpression:
    try:
        return cst.parse_expression(code)
    except cst.ParserSyntaxError:  # it spans lines, or is a generator, and leaned on the brackets round it
        return cst.parse_expression(f"({code})")
