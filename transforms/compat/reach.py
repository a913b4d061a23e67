"""Finds the calls and imported names that every run of a script evaluates, as far as plain calls by name show it."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from tfmigrate.analysis.tensorflow.names.source import LIBRARIES, Source, package_of
from tfmigrate.core.walking import walk

_Definition = ast.FunctionDef | ast.ClassDef
_JUMPS = (ast.Break, ast.Continue)
_ENDS = ("exit", "quit", "_exit")


def always_reached(entry: str, sources: Mapping[str, Source]) -> Iterator[tuple[str, ast.AST]]:
    """`sources` has the script and the files that it imports. A name with several definitions is not followed."""
    defined: dict[str, list[tuple[str, _Definition]]] = defaultdict(list)
    for path, source in sources.items():
        definitions: list[_Definition] = [*source.nodes(ast.FunctionDef), *source.nodes(ast.ClassDef)]
        for definition in definitions:
            defined[definition.name].append((path, definition))
    waiting, seen = [(path, source.tree.body) for path, source in sources.items()], set()
    while waiting:
        path, body = waiting.pop()
        for node, name in _evaluated_by(sources[path], tuple(body), path == entry):
            yield path, node
            found = [pair for pair in defined.get(name, ()) if pair[0] == path] or defined.get(name, [])
            if len(found) == 1 and found[0] not in seen:
                seen.add(found[0])
                waiting.append((found[0][0], _run_by_a_call(found[0][1])))


def _called(source: Source, node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    if source.callee(node).endswith("app.run"):
        return getattr(node.args[0], "id", "") if node.args else "main"
    if package_of(source.callee(node)) in LIBRARIES:
        return ""
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))


def _run_by_a_call(definition: _Definition) -> list[ast.stmt]:
    if isinstance(definition, ast.ClassDef):
        starts = (part for part in definition.body if isinstance(part, ast.FunctionDef) and part.name == "__init__")
        return next((start.body for start in starts), [])
    is_lazy = definition.decorator_list or any(isinstance(node, ast.Yield) for node in walk(definition))
    return [] if is_lazy else definition.body


# The scripts of one project load mostly the same files.
@lru_cache(maxsize=4096)
def _evaluated_by(source: Source, body: tuple[ast.stmt, ...], is_script: bool) -> list[tuple[ast.AST, str]]:
    """The uses of imported names, and the calls with the name that each calls."""
    named = ((node, _called(source, node)) for node in _unconditional(body, is_script))
    return [(node, name) for node, name in named if name or node in source.references]


def _unconditional(body: Sequence[ast.stmt], is_script: bool) -> Iterator[ast.AST]:
    for statement in body:
        if isinstance(statement, ast.With):
            yield from (node for item in statement.items for node in _evaluated(item.context_expr))
            yield from _unconditional(statement.body, is_script)
        elif isinstance(statement, ast.If) and is_script and ast.unparse(statement.test) == "__name__ == '__main__'":
            yield from _unconditional(statement.body, is_script)
        elif isinstance(statement, ast.For | ast.While):  # a loop is taken to turn at least once
            first = takewhile(lambda one: not any(isinstance(n, _JUMPS) for n in walk(one)), statement.body)
            yield from _unconditional(list(first), is_script)
        elif isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Return):
            yield from _evaluated(statement)
        if not isinstance(statement, _Definition) and any(map(_may_leave, walk(statement))):
            return


def _may_leave(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return (getattr(node.func, "id", None) or getattr(node.func, "attr", "")) in _ENDS
    return isinstance(node, ast.Return)


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.Lambda | ast.IfExp | ast.BoolOp | ast.GeneratorExp | ast.ListComp | ast.DictComp):
        for child in ast.iter_child_nodes(node):
            yield from _evaluated(child)
