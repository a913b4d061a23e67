"""Follows a value back through one file, by names alone, to the expressions that may have made it.

The answer is a guess. It picks the places for a fix, and the fix must keep the meaning of any other value too.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import Arguments, literal

_DEEPEST = 60
_DISPLAYS = (ast.Tuple, ast.List)


def last_name(call: ast.AST | None) -> str:
    return name_of(call.func) if isinstance(call, ast.Call) else ""


def item_of(node: ast.expr, index: int | None = None) -> ast.expr:
    """An expression that is not in the file, for what unpacking gives or, without an index, a loop."""
    return ast.Subscript(node, ast.Constant(index if index is not None else "any"), ast.Load())


class Origins:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._known: dict[ast.expr, list[ast.expr]] = {}
        self._depth = 0

    def of(self, node: ast.expr) -> list[ast.expr]:
        """What cannot be followed any further is its own origin."""
        if node not in self._known and self._depth < _DEEPEST:
            self._known[node] = []
            self._depth += 1
            found = [origin for earlier in self._earlier(node) for origin in self.of(earlier)]
            self._depth -= 1
            self._known[node] = list(dict.fromkeys(found)) or [node]
        return self._known.get(node, [])

    def items(self, made: ast.expr) -> list[ast.expr]:
        """What a display or comprehension holds, with all that is appended to it."""
        if isinstance(made, ast.ListComp | ast.GeneratorExp):
            return [made.elt]
        return [*getattr(made, "elts", ()), *self.appended(made)]

    def appended(self, made: ast.expr) -> list[ast.expr]:
        """What is appended under the name that a new list first gets."""
        holder = self.source.parents.get(made)
        target: ast.AST | None = holder.targets[0] if isinstance(holder, ast.Assign) else None
        if isinstance(holder, ast.Tuple) and isinstance(outer := self.source.parents[holder], ast.Assign):
            targets = getattr(outer.targets[0], "elts", ())
            target = targets[holder.elts.index(made)] if len(targets) == len(holder.elts) else None
        calls = self._appends.get(name_of(target), ())
        return [value for receiver, value in calls if made in self.of(receiver)]

    @cached_property
    def _appends(self) -> dict[str, list[tuple[ast.expr, ast.expr]]]:
        found = defaultdict(list)
        for call in self._calls["append"]:
            if isinstance(call.func, ast.Attribute) and len(call.args) == 1 and (name := name_of(call.func.value)):
                found[name].append((call.func.value, call.args[0]))
        return found

    @cached_property
    def _calls(self) -> dict[str, list[ast.Call]]:
        found = defaultdict(list)
        for call in self.source.nodes(ast.Call):
            if call.func not in self.source.references:
                found[last_name(call)].append(call)
        return found

    @cached_property
    def _attribute_stores(self) -> dict[str, list[ast.AST]]:
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for node in self.source.nodes(ast.Attribute):
            if isinstance(node.ctx, ast.Store):
                found[node.attr].append(node)
        return found

    @cached_property
    def _results(self) -> dict[str, list[ast.expr]]:
        found = defaultdict(list)
        for node in self.source.nodes(ast.Return):
            if node.value:
                found[getattr(self.source.scope_of(node), "name", "")].append(node.value)
        return found

    def _earlier(self, node: ast.expr) -> Iterator[ast.expr]:
        if node in self.source.references:
            return
        if isinstance(node, ast.Name | ast.Attribute):
            for store in self._reaching(node):
                yield from self._stored(store)
        elif isinstance(node, ast.IfExp):
            yield from (node.body, node.orelse)
        elif isinstance(node, ast.Call):
            yield from self._returned(node)
        elif isinstance(node, ast.Subscript):
            for whole in self.of(node.value):
                yield from self._picked(whole, node.slice)

    def _reaching(self, use: ast.Name | ast.Attribute) -> list[ast.AST]:
        """In the scope of the use, the bindings from the last one that is sure to run. Elsewhere, the last one."""
        source = self.source
        stores = source.stores(use.id, use) if isinstance(use, ast.Name) else self._attribute_stores.get(use.attr, [])
        if len(stores) < 2:
            return stores
        ordered = sorted(stores, key=lambda store: getattr(store, "lineno", 0))
        around = set(source.ancestors(use))
        found: list[ast.AST] = []
        for store in reversed(ordered):
            statement = source.statement_of(store)
            is_inside = statement in around and isinstance(statement, ast.Assign | ast.AugAssign)
            if source.scope_of(store) is source.scope_of(use) and statement.lineno <= use.lineno and not is_inside:
                found.append(store)
                if source.parents[statement] in around and not isinstance(statement, ast.AugAssign):
                    return found
        if isinstance(source.scope_of(use), ast.ListComp):  # `rows = [f(row) for row in rows]` reads the earlier one.
            ordered = [store for store in ordered if source.parents[store] is not source.statement_of(use)]
        last = {source.scope_of(store): store for store in ordered}
        return [*found, *last.values(), *(store for store in ordered if isinstance(store, ast.arg))]

    def _stored(self, store: ast.AST) -> Iterator[ast.expr]:
        match self.source.parents[store]:
            case ast.Assign(value=value) | ast.AugAssign(value=value):
                yield value
            case ast.withitem(context_expr=value):
                yield value
            case ast.For(iter=values) | ast.comprehension(iter=values):
                yield item_of(values)
            case ast.Tuple(elts=targets) | ast.List(elts=targets) as whole:
                index = next(index for index, target in enumerate(targets) if target is store)
                yield from (item_of(value, index) for value in self._stored(whole))
            case ast.arguments() as parameters if isinstance(store, ast.arg):
                # The name with a mark is bound nowhere, and stands for what another file passes.
                yield from list(self._passed(store.arg, parameters)) or [ast.Name(f"{store.arg}?", ast.Load())]

    def _passed(self, parameter: str, parameters: ast.arguments) -> Iterator[ast.expr]:
        function = self.source.parents[parameters]
        name, owner = getattr(function, "name", "<lambda>"), self.source.parents[function]
        is_method = isinstance(owner, ast.ClassDef) and name != "__init__"
        names = [argument.arg for argument in parameters.args if argument.arg != "self"]
        for call in self._calls.get(getattr(owner, "name", "") if name == "__init__" else name, ()):
            if isinstance(call.func, ast.Attribute) == is_method and (value := Arguments(call, names).get(parameter)):
                yield value

    def _returned(self, call: ast.Call) -> Iterator[ast.expr]:
        name = last_name(call)
        if name in ("numpy", "eval") and isinstance(call.func, ast.Attribute):
            yield call.func.value
        elif name in self._results and name and call.func not in self.source.references:
            yield from self._results[name]
        elif name in ("run", "to_numpy", "list", "sorted") or self.source.callee(call) == "random.sample":
            yield from call.args[:1]

    def _picked(self, whole: ast.expr, key: ast.expr) -> Iterator[ast.expr]:
        index = literal(key)
        if isinstance(whole, ast.Dict):
            yield from (value for own, value in zip(whole.keys, whole.values, strict=True) if literal(own, 0j) == index)
        elif isinstance(key, ast.Slice):
            yield from [whole] if isinstance(whole, (*_DISPLAYS, ast.ListComp)) else ()
        elif isinstance(whole, _DISPLAYS) and isinstance(index, int) and index < len(whole.elts):
            yield whole.elts[index]
        elif isinstance(whole, (*_DISPLAYS, ast.ListComp)) or last_name(whole) == "deque":
            yield from self.items(whole)


def name_of(node: ast.AST | None) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


@lru_cache(maxsize=2)
def origins_of(source: Source) -> Origins:
    return Origins(source)
