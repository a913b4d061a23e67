"""Changes a module's syntax tree so that a rehearsal can skip its statements and shorten its loops."""

from __future__ import annotations

import ast
import copy
from typing import Any

# The name, among the builtins, of the `Rehearsal` that the changed code calls.
HOOK = "_tfmigrate_rehearsal"
_GUARDED_METHODS = ("__init__", "__call__")


def _words(*nodes: Any) -> str:
    """Tells statements apart by their names, alike in every version of Python."""
    parts = (part for node in nodes for part in ast.walk(node))
    words = (getattr(part, "id", None) or getattr(part, "attr", None) for part in parts)
    return " ".join(sorted(filter(None, words)))


def _parsed(source: str, place: ast.AST) -> Any:
    statement = ast.parse(source).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def _targets(target: Any) -> list[Any]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [each for part in target.elts for each in _targets(part)]
    if isinstance(target, ast.Starred):
        return _targets(target.value)
    is_attribute = isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name)
    return [target] if is_attribute or isinstance(target, ast.Name) else []


class Loops(ast.NodeTransformer):
    def __init__(self) -> None:
        self.keys: set[str] = set()
        self._in_generator = False

    def _shorten(self, node: ast.For, key: str) -> None:
        if not self._in_generator:
            self.keys.add(key)
            call = _parsed(f"{HOOK}.shortened({key!r}, _)", node).value
            call.args[1], node.iter = node.iter, call

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        self._shorten(node, _words(node.target, node.iter))
        return node

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if self._in_generator:
            return node
        key, turns = "while " + _words(node.test), f"{HOOK}_turns_{node.lineno}"
        self.keys.add(key)
        start = _parsed(f"{turns} = {HOOK}.turns({key!r})", node)
        test = _parsed(f"{turns}.__next__() and _", node).value
        test.values[1], node.test = node.test, test
        return [start, node]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        # Special methods raise errors as answers.
        if node.name.startswith("__") and node.name.endswith("__") and node.name not in _GUARDED_METHODS:
            return node
        outer = self._in_generator
        self._in_generator = any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in ast.walk(node))
        self.generic_visit(node)
        self._in_generator = outer
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> Any:
        return node


class Guards(Loops):
    """Also lets each statement be skipped."""

    def __init__(self) -> None:
        super().__init__()
        # The lines whose errors the program may handle itself.
        self.tried: set[int] = set()

    def _guarded(self, statement: Any, key: str, targets: list[Any]) -> Any:
        guard = _parsed(f"try: pass\nexcept Exception:\n if not {HOOK}.skips({key!r}): raise", statement)
        guard.body = [statement]
        for target in targets:
            stand_in = _parsed(f"_ = {HOOK}.absent({_words(target)!r})", statement)
            stand_in.targets = [copy.deepcopy(target)]
            guard.handlers[0].body.append(stand_in)
        return guard

    def _hoisted(self, expression: Any, statement: Any) -> tuple[Any, Any]:
        """A guarded statement that evaluates a block's heading, and the name that then holds it."""
        assignment = _parsed(f"{HOOK}_value = _", statement)
        assignment.value = expression
        guard = self._guarded(assignment, _words(expression), [])
        guard.handlers[0].body.append(_parsed(f"{HOOK}_value = {HOOK}.absent({_words(expression)!r})", statement))
        return guard, _parsed(f"{HOOK}_value", statement).value

    def visit_Assign(self, node: ast.Assign) -> Any:
        targets = [each for target in node.targets for each in _targets(target)]
        return self._guarded(node, _words(*node.targets), targets)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self._guarded(node, _words(node.target), [])

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._guarded(node, _words(node), []) if isinstance(node.value, ast.Call) else node

    def visit_Assert(self, node: ast.Assert) -> Any:
        return self._guarded(node, _words(node), [])

    def visit_Return(self, node: ast.Return) -> Any:
        guard = self._guarded(node, _words(node), [])
        guard.handlers[0].body.append(_parsed(f"return {HOOK}.absent({_words(node)!r})", node))
        return guard

    def visit_Import(self, node: Any) -> Any:
        if getattr(node, "module", None) == "__future__" or node.names[0].name == "*":
            return node
        names = [alias.asname or alias.name.partition(".")[0] for alias in node.names]
        return self._guarded(node, " ".join(names), [_parsed(f"{name} = _", node).targets[0] for name in names])

    visit_ImportFrom = visit_Import

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        guard, node.test = self._hoisted(node.test, node)
        return [guard, node]

    def visit_With(self, node: ast.With) -> Any:
        self.generic_visit(node)
        guard, node.items[0].context_expr = self._hoisted(node.items[0].context_expr, node)
        return [guard, node]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        key = _words(node.target, node.iter)
        guard, node.iter = self._hoisted(node.iter, node)
        self._shorten(node, key)
        return [guard, node]

    def visit_Try(self, node: ast.Try) -> Any:
        for statement in node.body if node.handlers else ():
            self.tried.update(getattr(part, "lineno", 0) for part in ast.walk(statement))
        return self.generic_visit(node)
