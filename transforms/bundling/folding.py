"""Takes a name whose value is known out of a function's text, with the branches that the value rules out."""

import ast
import operator
from dataclasses import dataclass
from typing import Any

from tfmigrate.core.walking import children, walk
from tfmigrate.project.text import split_lines

_UNKNOWN: Any = object()
_COMPARISONS = {ast.Is: operator.is_, ast.IsNot: operator.is_not, ast.Eq: operator.eq, ast.NotEq: operator.ne}
# They bind tighter than `and`, `or` and `if`, so they need no parentheses in the place of one.
_TIGHT = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant, ast.Compare, ast.Dict, ast.List, ast.BinOp)
# Where the value reads as well as the name did.
_HOLDERS = (ast.keyword, ast.Tuple, ast.Assign)


def without(text: str, name: str, value: ast.Constant) -> str | None:
    """The body no longer reads `name`. None if nothing folds, or if the value would be left in an odd place."""
    folded = text
    while (shorter := _Function(folded, name, value).fold_once()) is not None:
        folded = shorter
    return _Function(folded, name, value).substituted() if folded != text else None


@dataclass
class _Function:
    text: str
    name: str
    value: ast.Constant

    def __post_init__(self) -> None:
        self.lines = split_lines(self.text)
        self.nodes = walk(ast.parse(self.text))
        self.parents = {child: node for node in self.nodes for child in children(node)}

    def fold_once(self) -> str | None:
        return next((text for node in self.nodes if (text := self._folded(node)) is not None), None)

    def substituted(self) -> str | None:
        for node in sorted(filter(self._is_the_name, self.nodes), key=_start, reverse=True):
            parent = self.parents[node]
            if not isinstance(parent, _HOLDERS) and node not in getattr(parent, "args", ()):
                return None
            self.lines = split_lines(self._replaced(node, ast.unparse(self.value).replace("'", '"')))
        return "".join(self.lines)

    def _is_the_name(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self.name

    def _known(self, node: ast.expr) -> Any:
        if self._is_the_name(node):
            return self.value.value
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return inner if (inner := self._known(node.operand)) is _UNKNOWN else not inner
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and self._is_the_name(node.left):
            compare, right = _COMPARISONS.get(type(node.ops[0])), node.comparators[0]
            if compare and isinstance(right, ast.Constant):
                return compare(self.value.value, right.value)
        return _UNKNOWN

    def _folded(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.BoolOp) and (first := self._known(node.values[0])) is not _UNKNOWN:
            is_decided = bool(first) == isinstance(node.op, ast.Or)
            return self._as_parts(node, node.values[:1] if is_decided else node.values[1:])
        if isinstance(node, ast.IfExp) and (test := self._known(node.test)) is not _UNKNOWN:
            return self._as_parts(node, [node.body if test else node.orelse])
        if isinstance(node, ast.If) and (test := self._known(node.test)) is not _UNKNOWN:
            return self._as_branch(node, node.body if test else node.orelse)
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call) and _is_reject(call):
            kept = [keyword for keyword in call.keywords if self._known(keyword.value)]  # the unknown is true
            if len(kept) < len(call.keywords):
                listed = ", ".join(map(self._segment, kept))
                return self._replaced(call, f"reject({listed})") if kept else self._as_branch(node, [])
        return None

    def _as_parts(self, node: ast.BoolOp | ast.IfExp, parts: list[ast.expr]) -> str | None:
        is_whole_test = len(parts) == 1 and isinstance(self.parents[node], ast.If)
        if not all((is_whole_test or isinstance(part, _TIGHT)) and part.lineno == part.end_lineno for part in parts):
            return None
        if isinstance(holder := self.parents[node], ast.Assign) and _spelled(holder.targets) == _spelled(parts):
            return self._as_branch(holder, [])  # it would be `x = x`
        word = " or " if isinstance(getattr(node, "op", None), ast.Or) else " and "
        return self._replaced(node, word.join(map(self._segment, parts)))

    def _as_branch(self, node: ast.stmt, branch: list[ast.stmt]) -> str | None:
        """The statement gives way to one of its blocks."""
        block = next(each for _, each in ast.iter_fields(self.parents[node]) if isinstance(each, list) and node in each)
        if any(self._is_elif(each) for each in (node, *branch[:1])) or (not branch and len(block) == 1):
            return None
        end = _end(block[-1] if branch and isinstance(branch[-1], ast.Return | ast.Raise) else node)
        kept = self.lines[branch[0].lineno - 1 : _end(branch[-1])] if branch else []
        return "".join(
            [*self.lines[: node.lineno - 1], *(line.removeprefix(" " * 4) for line in kept), *self.lines[end:]]
        )

    def _is_elif(self, node: ast.stmt) -> bool:
        return self.lines[node.lineno - 1].lstrip().startswith("elif ")

    def _segment(self, node: ast.AST) -> str:
        return ast.get_source_segment(self.text, node) or ""

    def _replaced(self, node: Any, new: str) -> str:
        before, after = self.lines[: node.lineno], self.lines[node.end_lineno - 1 :]
        return "".join([*before[:-1], before[-1][: node.col_offset], new, after[0][node.end_col_offset :], *after[1:]])


def _is_reject(call: ast.Call) -> bool:
    """`reject(option=value)` raises for the options that are true."""
    return getattr(call.func, "id", None) == "reject"


def _spelled(nodes: list[ast.expr]) -> list[str]:
    return [ast.unparse(node) for node in nodes]


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
