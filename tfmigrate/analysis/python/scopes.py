"""One walk over a file that indexes its nodes, and finds where each name is bound. It knows no library."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from tfmigrate.analysis.python.names import dotted, imported_names
from tfmigrate.core.walking import CHILD_FIELDS

Node = TypeVar("Node", bound=ast.AST)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)
# The fields of each kind of node from last to first, and whether they lie in the node's own scope.
_FIELDS = {
    kind: [(field, kind in COMPREHENSIONS or kind in _SCOPES and field == "body") for field in reversed(fields)]
    for kind, fields in CHILD_FIELDS.items()
}


class _Imported(NamedTuple):
    statement: ast.Import | ast.ImportFrom
    alias: ast.alias
    local: str
    target: str


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        self._scope_of: dict[ast.AST, ast.AST] = {}
        # For each scope and name, the nodes that bind it.
        self._stores: dict[tuple[ast.AST, str], list[ast.AST]] = defaultdict(list)
        self._walk()
        self._globals = {(self._scope_of[node], name) for node in self.nodes(ast.Global) for name in node.names}
        self._imports = list(self._find_imports())
        self._find_stores()

    def nodes(self, kind: type[Node]) -> list[Node]:
        return cast(list[Node], self._by_type[kind])

    @cached_property
    def used_names(self) -> set[str]:
        return {node.id for node in self.nodes(ast.Name)}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return next(n for n in (node, *self.ancestors(node)) if isinstance(n, ast.stmt))

    def scope_of(self, node: ast.AST) -> ast.AST:
        return self._scope_of[node]

    def values_of(self, node: ast.AST | None) -> list[ast.AST]:
        """Everything that a name or attribute is set to in this file. A binding that is no assignment is itself."""
        if isinstance(node, ast.Attribute):
            alike = (other for other in self.nodes(ast.Attribute) if other.attr == node.attr)
            stores = [s for s in alike if isinstance(s.ctx, ast.Store) and dotted(s) == dotted(node)]
            return [self._assigned(store) for store in stores]
        return [self._assigned(store) for store in self.stores(node.id, node)] if isinstance(node, ast.Name) else []

    def _assigned(self, store: ast.AST) -> ast.AST:
        parent = self.parents[store]
        return parent.value if isinstance(parent, ast.Assign) else store

    def stores(self, name: str, at: ast.AST) -> list[ast.AST]:
        """The nodes that bind a name, in the scope where a use at `at` finds it."""
        scope = innermost = self._scope_of.get(at, self.tree)
        while scope is not self.tree:
            if (scope, name) in self._stores and (scope is innermost or not isinstance(scope, ast.ClassDef)):
                break
            scope = self._scope_of[scope]
        return self._stores.get((scope, name), [])

    def definition(self, node: ast.AST | None) -> ast.AST | None:
        """For a name that is bound once, its value or its `def`. Any other node comes back as it is."""
        if not isinstance(node, ast.Name) or len(stores := self.stores(node.id, node)) != 1:
            return node
        parent = self.parents[stores[0]]
        if isinstance(parent, ast.Assign):
            return parent.value
        return stores[0] if isinstance(stores[0], ast.FunctionDef | ast.ClassDef) else node

    def binders(self, name: str) -> list[ast.AST]:
        """The nodes that bind a name, in any scope."""
        return self._binders.get(name, [])

    @cached_property
    def _binders(self) -> dict[str, list[ast.AST]]:
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for (_, name), nodes in self._stores.items():
            found[name] += nodes
        return found

    def _walk(self) -> None:
        parents, by_type, scope_of = self.parents, self._by_type, self._scope_of
        stack: list[tuple[ast.AST, ast.AST]] = [(self.tree, self.tree)]
        while stack:
            node, scope = stack.pop()
            by_type[type(node)].append(node)
            scope_of[node] = scope
            for field, is_inside in _FIELDS[type(node)]:
                value: Any = getattr(node, field, None)
                if type(value) in _FIELDS:
                    parents[value] = node
                    stack.append((value, node if is_inside else scope))
                elif type(value) is list:
                    for child in reversed(value):
                        if type(child) in _FIELDS:
                            parents[child] = node
                            stack.append((child, node if is_inside else scope))

    def _find_imports(self) -> Iterator[_Imported]:
        statements: list[ast.Import | ast.ImportFrom] = [*self.nodes(ast.Import), *self.nodes(ast.ImportFrom)]
        for statement in sorted(statements, key=start_of):
            for alias, (local, target) in zip(statement.names, imported_names(statement), strict=True):
                yield _Imported(statement, alias, local, target)

    def _home(self, name: str, binder: ast.AST) -> ast.AST:
        """The scope in which a node binds the name."""
        scope = self._scope_of[binder]
        return self.tree if (scope, name) in self._globals else scope

    def _find_stores(self) -> None:
        def store(node: ast.AST, name: str) -> None:
            self._stores[self._home(name, node), name].append(node)

        for name in self.nodes(ast.Name):
            if not isinstance(name.ctx, ast.Load):
                store(name, name.id)
        for argument in self.nodes(ast.arg):
            self._stores[self.parents[self.parents[argument]], argument.arg].append(argument)
        for kind in (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler):
            for node in self._by_type[kind]:
                store(node, getattr(node, "name", None) or "")
        for imported in self._imports:
            if imported.local != "*":
                store(imported.alias, imported.local)


def start_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
