"""What has been decided, as plain data that prints, and that is checked before any function is written."""

from collections.abc import Iterator
from dataclasses import dataclass

from tfmigrate.core.outcome import Place


@dataclass(frozen=True)
class Statement:
    """One that moves."""

    place: Place
    column: int
    text: str


@dataclass(frozen=True)
class Entry:
    """A statement in a step, with what it takes from there."""

    statement: Statement
    needs: frozenset[Statement] = frozenset()
    inputs: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Call:
    """A run that becomes a call."""

    place: Place
    # None if the feed comes from outside the project.
    fed: frozenset[str] | None


@dataclass(frozen=True)
class Function:
    place: Place
    parameters: tuple[str, ...]
    body: tuple[Entry, ...]
    fetches: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    with_defaults: frozenset[str] = frozenset()
    traced_at_once: bool = False


@dataclass(frozen=True)
class Outline:
    functions: tuple[Function, ...]
    moved: tuple[Statement, ...]
    # They only gave a tensor another name, which nothing reads any more.
    dropped: frozenset[Statement] = frozenset()

    def __str__(self) -> str:
        lines = []
        for function in self.functions:
            header = f"step({', '.join(function.parameters)}) -> {', '.join(function.fetches) or 'nothing'}"
            lines.append(f"{_at(function.place)} {header}{', traced at once' * function.traced_at_once}")
            lines += [f"  holds {_at(one.statement.place)} {one.statement.text}" for one in function.body]
            lines += [f"  called at {_at(call.place)}" for call in function.calls]
        lines += [f"{_at(one.place)} drops {one.text}" for one in self.moved if one in self.dropped]
        return "\n".join(lines)

    def faults(self) -> Iterator[tuple[Place, str]]:
        """What would make the written code lose a statement, or read something that it lacks."""
        held = {entry.statement for function in self.functions for entry in function.body}
        for statement in self.moved:
            if (statement in held) == (statement in self.dropped):
                yield (
                    statement.place,
                    f"this statement is in {'a step, and dropped' if statement in held else 'no step'}",
                )
        for function in self.functions:
            yield from _body_faults(function)
            for call in (call for call in function.calls if call.fed is not None):
                for name in sorted(set(function.parameters) - function.with_defaults - (call.fed or set())):
                    yield call.place, f"this call does not give `{name}`"


def _body_faults(function: Function) -> Iterator[tuple[Place, str]]:
    if len(set(function.parameters)) < len(function.parameters):
        yield function.place, "two parameters of this step have one name"
    done: set[Statement] = set()
    for entry in function.body:
        place = entry.statement.place
        if entry.statement in done:
            yield place, "this statement would run twice in one step"
        done.add(entry.statement)
        for needed in sorted(entry.needs - done, key=lambda one: one.place.line):
            yield place, f"this statement would run before `{needed.text}`, which it needs"
        for name in sorted(entry.inputs.difference(function.parameters)):
            yield place, f"this statement uses `{name}`, which its step does not take"


def _at(place: Place) -> str:
    return f"{place.path}:{place.line}"
