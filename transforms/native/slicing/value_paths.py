"""Finds an expression that stands for a value in a given frame."""

import ast
from collections import deque
from collections.abc import Callable, Iterator, Set

from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Cell,
    Const,
    Container,
    Entries,
    Frame,
    Instance,
    Kind,
    Module,
    Value,
    options,
)

_DEEPEST = 3


def expression_for(
    wanted: Value | Frame, frame: Frame, name_of: Callable[[Cell], str | None], alike: Set[object] = frozenset()
) -> str | None:
    """The shortest path of names, attributes and keys that leads to the value, or else to one that is `alike`."""
    pending: deque[tuple[str, Value, int]] = deque()
    hidden: set[str] = set()
    for outer in frame.enclosing:
        pending += ((name, value, 0) for name, value in _held(outer.cells, name_of, alike) if name not in hidden)
        hidden |= {name for name, cell in outer.cells.items() if cell.writes}
    seen: set[int] = set()
    while pending:
        path, value, depth = pending.popleft()
        if value is wanted or (isinstance(value, Module) and value.frame is wanted):
            return path
        if depth < _DEEPEST and id(value) not in seen:
            seen.add(id(value))
            pending += ((path + step, inner, depth + 1) for step, inner in _inside(value, name_of, alike))
    return None


def _held(
    cells: dict[str, Cell], name_of: Callable[[Cell], str | None], alike: Set[object]
) -> Iterator[tuple[str, Value]]:
    for cell in cells.values():
        name = name_of(cell)
        contents = {id(o): o for _, _, content in cell.writes for o in options(content) if o != NONE}
        # A renamed cell keeps its first value: later assignments go to the old name.
        inputs = all(getattr(value, "kind", None) is Kind.INPUT for value in contents.values())
        exclusive = (inputs or alike >= set(contents.values())) and all(
            a is b or a.excludes(b) for _, a, _ in cell.writes for _, b, _ in cell.writes
        )
        if name and contents and (len(contents) == 1 or name != cell.name or exclusive):
            yield from ((name, value) for value in contents.values())


def _inside(value: Value, name_of: Callable[[Cell], str | None], alike: Set[object]) -> Iterator[tuple[str, Value]]:
    if isinstance(value, Instance):
        yield from ((f".{name}", inner) for name, inner in _held(value.cells, name_of, alike))
    elif isinstance(value, Module) and value.frame:
        yield from ((f".{name}", inner) for name, inner in _held(value.frame.cells, name_of, alike))
    elif isinstance(value, Container):
        content = value.content
        pairs = content.known if isinstance(content, Entries) else ()
        yield from ((f"[{key.value!r}]", inner) for key, inner in pairs if isinstance(key, Const))
        if not isinstance(content, Entries):
            yield from ((f"[{index}]", inner) for index, inner in enumerate(content.known))


def sees(frame: Frame, home: Frame) -> bool:
    return any(outer is home for outer in frame.enclosing)


def receiver_name(scope: ast.AST) -> str:
    assert isinstance(scope, ast.FunctionDef)
    return [*scope.args.posonlyargs, *scope.args.args][0].arg
