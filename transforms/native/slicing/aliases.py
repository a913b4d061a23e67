"""Tensors that host code passed along, as arguments, results or members, go by their builder's name for them."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Container,
    Frame,
    Instance,
    Node,
    Read,
    Value,
    Visit,
    members,
)
from tfmigrate.transforms.native.slicing.units import Units


@dataclass(frozen=True)
class Source:
    """A name that moved code leaves holding a value."""

    cell: Cell
    writers: frozenset[Visit]


class Aliases:
    def __init__(self, units: Units, is_local: Callable[[Cell], bool]) -> None:
        """`is_local` says whether a cell becomes a local of the generated functions."""
        self.units, self.facts, self.is_local = units, units.facts, is_local
        self.found = cache(self._found)

    def _is_final(self, cell: Cell, time: int) -> bool:
        """A later turn of a host loop builds anew, and does not count."""
        earlier = {visit for when, visit, _ in cell.writes if when <= time}
        later = (visit for when, visit, _ in cell.writes if when > time and visit not in earlier)
        return self.is_local(cell) and not any(map(self.units.is_moved, later))

    @cached_property
    def _assigned(self) -> dict[Value, Source]:
        found: dict[Value, Source] = {}
        for write in sorted(self.facts.writes, key=lambda write: write.time):
            plain = isinstance(write.target, ast.Name | ast.Attribute) and self._is_single(write.value)
            whole = write.visit.statement in self.units.by_statement and self.units.is_moved(write.visit)
            if plain and whole and self._is_final(write.cell, write.time):
                found.setdefault(write.value, Source(write.cell, frozenset([write.visit])))
        return found

    @cached_property
    def _departures(self) -> dict[Value, dict[Cell, Source]]:
        """Where host code took each value over."""
        found: dict[Value, dict[Cell, Source]] = defaultdict(dict)
        for visit in (visit for visit in self.facts.visits if not self.units.is_moved(visit)):
            for read in visit.reads:
                if self.units.reads_moved(read) and self._is_final(read.cell, read.time):
                    found[read.value][read.cell] = Source(read.cell, read.writers)
        return found

    def _is_single(self, value: object) -> bool:
        """Whether the abstract value stands for one thing each time that the graph is built."""
        if not isinstance(value, Node):
            return isinstance(value, Container | Instance)
        loops = value.visit.loops()
        in_host_loop = [not self.units.is_moved(loop) for loop in loops]
        return not value.many or (bool(in_host_loop) and all(in_host_loop))

    def source(self, value: Value) -> Source | None:
        departed = list(self._departures.get(value, {}).values())
        if isinstance(value, Container | Instance) and departed:
            return departed[0]
        return self._assigned.get(value) or (departed[0] if len(departed) == 1 else None)

    def sources(self, value: Value) -> Iterator[Source]:
        """Those of its members, for a container that the host made."""
        if source := self.source(value):
            yield source
        elif isinstance(value, Container) and not self.units.is_moved(value.made_by):
            for member in members(value.content):
                yield from self.sources(member) if member is not value else ()

    def is_second_hand(self, read: Read) -> bool:
        owner = read.cell.owner
        outer = owner.scope in self.units.homes if isinstance(owner, Frame) else not self.units.is_moved(owner.made_by)
        return outer and not is_outsiders(read) and self.units.is_lost(read.value) and not self.units.reads_moved(read)

    def _found(self, visit: Visit) -> dict[ast.AST, Value]:
        """The outermost expressions of a statement that stand for such values."""
        found: dict[ast.AST, Value] = {read.expr: read.value for read in visit.reads if self.is_second_hand(read)}
        packed = {read.expr for read in visit.reads if visit.runs and self._is_only_packed(read)}
        for expr, value in visit.values.items() if found or packed else ():
            base = expr.value if isinstance(expr, ast.Subscript | ast.Attribute) else None
            member = isinstance(visit.values.get(base), Container) if base else False
            if member and base and (base in found or base in packed):
                exact = self._is_single(value) or isinstance(getattr(getattr(expr, "slice", None), "value", 0), str)
                if exact and self.units.is_lost(value) and any(self.sources(value)):
                    found[expr] = value
                    found.pop(base, None)
                elif not self.units.is_lost(value):
                    found.pop(base, None)
        return {expr: value for expr, value in found.items() if not isinstance(expr, ast.alias)}

    def _is_only_packed(self, read: Read) -> bool:
        """One member of `ops = {"loss": loss, "train": train}` does not need the others."""
        return isinstance(read.value, Container) and all(
            not writer.made and not writer.callees for writer in read.writers
        )

    def writers(self, visit: Visit, within: ast.AST | None = None) -> Iterator[Visit]:
        """Who made what a statement, or a part of it, reads."""
        inside = set(ast.walk(within)) if within else None
        found = {expr: value for expr, value in self.found(visit).items() if inside is None or expr in inside}
        replaced = {node for expr in found for node in ast.walk(expr)}
        for read in visit.reads:
            if (inside is None or read.expr in inside) and read.expr not in replaced:
                yield from read.writers
        yield from (writer for value in found.values() for source in self.sources(value) for writer in source.writers)


def is_outsiders(read: Read) -> bool:
    """The object of a method that only code outside the project calls, which must then have got hold of it."""
    caller = read.visit.frame.caller
    return read.value is read.visit.frame.receiver and bool(caller and caller.is_outside_call)
