"""Finds the libcst node for an ast node by walking both trees together.

This is several times quicker than libcst's position metadata, and works inside f-strings, where ast's positions
are unreliable.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import libcst as cst

Pair = tuple[Any, Any]

# ast field -> libcst field, for children that correspond one to one.
_FIELDS: dict[type[ast.AST], dict[str, str]] = {
    ast.Attribute: {"value": "value"},
    ast.BinOp: {"left": "left", "right": "right"},
    ast.UnaryOp: {"operand": "expression"},
    ast.IfExp: {"test": "test", "body": "body", "orelse": "orelse"},
    ast.NamedExpr: {"target": "target", "value": "value"},
    ast.Await: {"value": "expression"},
    ast.Yield: {"value": "value"},
    ast.Starred: {"value": "value"},
    ast.Slice: {"lower": "lower", "upper": "upper", "step": "step"},
    ast.keyword: {"value": "value"},
    ast.withitem: {"context_expr": "item"},
    ast.Lambda: {"args": "params", "body": "body"},
    ast.ListComp: {"elt": "elt"},
    ast.SetComp: {"elt": "elt"},
    ast.GeneratorExp: {"elt": "elt"},
    ast.DictComp: {"key": "key", "value": "value"},
    ast.Expr: {"value": "value"},
    ast.Return: {"value": "value"},
    ast.Assign: {"value": "value"},
    ast.AugAssign: {"target": "target", "value": "value"},
    ast.AnnAssign: {"target": "target", "value": "value"},
    ast.Assert: {"test": "test", "msg": "msg"},
    ast.Raise: {"exc": "exc"},
    ast.If: {"test": "test"},
    ast.While: {"test": "test"},
    ast.For: {"target": "target", "iter": "iter"},
    ast.AsyncFor: {"target": "target", "iter": "iter"},
    ast.FunctionDef: {"args": "params"},
    ast.AsyncFunctionDef: {"args": "params"},
    ast.ExceptHandler: {"type": "type"},
    ast.Match: {"subject": "subject"},
    ast.match_case: {"guard": "guard"},
}


class Twins:
    """Pairs a node's children when one of them is first asked for."""

    def __init__(self, tree: ast.Module, module: cst.Module, parents: Mapping[ast.AST, ast.AST]) -> None:
        self._parents = parents
        self._twins: dict[ast.AST, Any] = {tree: module}
        self._originals: dict[int, ast.AST] = {}
        self._paired: set[ast.AST] = set()

    def of(self, node: ast.AST) -> Any:
        if node not in self._twins:
            # Some ast nodes, such as comprehension clauses, have no twin: their children pair with an ancestor's.
            parent = self._parents[node]
            while self.of(parent) is None:
                parent = self._parents[parent]
            if parent not in self._paired:
                self._paired.add(parent)
                for child, twin in _child_pairs(parent, self._twins[parent]):
                    self._twins[child] = twin
                    self._originals[id(twin)] = child
        return self._twins.get(node)

    def original(self, twin: cst.CSTNode) -> ast.AST | None:
        return self._originals.get(id(twin))


def _child_pairs(old: ast.AST, new: Any) -> Iterator[Pair]:
    """The children of an ast node, each with its libcst twin."""
    for old_field, new_field in _FIELDS.get(type(old), {}).items():
        if (child := getattr(old, old_field)) is not None:
            yield child, getattr(new, new_field)
    if isinstance(old, ast.expr):
        yield from _expression_pairs(old, new)
    else:
        yield from _statement_pairs(old, new)


def _statements(block: Any) -> list[Any]:
    if isinstance(block, cst.If):  # elif
        return [block]
    if isinstance(block, cst.Else | cst.Finally):
        block = block.body
    lines = (line.body if isinstance(line, cst.SimpleStatementLine) else [line] for line in block.body)
    return [statement for line in lines for statement in line]


def _statement_pairs(old: Any, new: Any) -> Iterator[Pair]:
    if isinstance(old, ast.Module):
        yield from zip(old.body, _statements(new), strict=True)
        return
    for field in ("body", "orelse", "finalbody"):
        if getattr(old, field, None):
            yield from zip(getattr(old, field), _statements(getattr(new, field)), strict=True)
    for field in ("handlers", "items", "cases"):
        yield from zip(getattr(old, field, ()), getattr(new, field, ()), strict=True)
    for decorator, twin in zip(getattr(old, "decorator_list", ()), getattr(new, "decorators", ()), strict=True):
        yield decorator, twin.decorator
    for field in ("annotation", "returns"):
        if getattr(old, field, None):
            yield getattr(old, field), getattr(new, field).annotation
    match old:
        case ast.Assign():
            yield from zip(old.targets, (target.target for target in new.targets), strict=True)
        case ast.Delete() if len(old.targets) > 1:
            yield from _elements(old.targets, new.target.elements)
        case ast.Delete():
            yield old.targets[0], new.target
        case ast.Raise() if old.cause:
            yield old.cause, new.cause.item
        case ast.withitem() if old.optional_vars:
            yield old.optional_vars, new.asname.name
        case ast.ClassDef():
            yield from _arguments(old.bases, old.keywords, [*new.bases, *new.keywords])
        case ast.arguments():
            positional = [*new.posonly_params, *new.params]
            yield from zip([*old.posonlyargs, *old.args], positional, strict=True)
            yield from zip(old.kwonlyargs, new.kwonly_params, strict=True)
            defaults = [p.default for p in [*positional, *new.kwonly_params] if p.default]
            yield from zip(filter(None, [*old.defaults, *old.kw_defaults]), defaults, strict=True)


def _expression_pairs(old: ast.expr, new: Any) -> Iterator[Pair]:
    match old:
        case ast.Call():
            yield old.func, new.func
            yield from _arguments(old.args, old.keywords, new.args)
        case ast.List() | ast.Tuple() | ast.Set() if not isinstance(new, cst.Subscript):
            yield from _elements(old.elts, new.elements)
        case ast.Dict():
            for key, value, element in zip(old.keys, old.values, new.elements, strict=True):
                if key:
                    yield key, element.key
                yield value, element.value
        case ast.Subscript():
            yield old.value, new.value
            bare_tuple = len(new.slice) > 1 or isinstance(new.slice[0].comma, cst.Comma)
            parts = old.slice.elts if bare_tuple and isinstance(old.slice, ast.Tuple) else [old.slice]
            for part, element in zip(parts, new.slice, strict=True):
                if not getattr(element.slice, "star", None):
                    yield part, element.slice if isinstance(part, ast.Slice) else element.slice.value
        case ast.Compare():
            yield old.left, new.left
            yield from zip(old.comparators, (c.comparator for c in new.comparisons), strict=True)
        case ast.BoolOp():
            for value in reversed(old.values[1:]):
                yield value, new.right
                new = new.left
            yield old.values[0], new
        case ast.YieldFrom():
            yield old.value, new.value.item
        case ast.JoinedStr():
            yield from zip(_ast_fields(old), _cst_fields(new), strict=True)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            loop = new.for_in
            for generator in old.generators:
                yield generator.target, loop.target
                yield generator.iter, loop.iter
                yield from zip(generator.ifs, (condition.test for condition in loop.ifs), strict=True)
                loop = loop.inner_for_in


def _elements(old: Sequence[ast.expr], new: Sequence[Any]) -> Iterator[Pair]:
    for item, element in zip(old, new, strict=True):
        yield item, element if isinstance(item, ast.Starred) else element.value


def _arguments(positional: list[ast.expr], keywords: list[ast.keyword], new: Sequence[cst.Arg]) -> Iterator[Pair]:
    yield from _elements(positional, [arg for arg in new if not arg.keyword and arg.star != "**"])
    yield from zip(keywords, [arg for arg in new if arg.keyword or arg.star == "**"], strict=True)


def _ast_fields(text: ast.AST | None) -> Iterator[ast.expr]:
    for part in getattr(text, "values", ()):
        if isinstance(part, ast.FormattedValue):
            yield part.value
            yield from _ast_fields(part.format_spec)


def _cst_fields(text: Any) -> Iterator[cst.BaseExpression]:
    if isinstance(text, cst.ConcatenatedString):
        yield from _cst_fields(text.left)
        yield from _cst_fields(text.right)
    elif isinstance(text, cst.FormattedStringExpression):
        yield text.expression
        for part in text.format_spec or ():
            yield from _cst_fields(part)
    elif isinstance(text, cst.FormattedString):
        for part in text.parts:
            yield from _cst_fields(part)
