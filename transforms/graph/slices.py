"""Finds the units that a run needs, and the order in which a step may run them."""

from collections.abc import Iterable, Iterator
from functools import cache

from tfmigrate.analysis.trace import Read, Visit
from tfmigrate.analysis.values import Kind, Node
from tfmigrate.transforms.graph.facts import below
from tfmigrate.transforms.graph.units import Unit, Units


class Slicer:
    """Works on the visits of moved units, so each calling context gets only what it needs."""

    def __init__(self, units: Units) -> None:
        self.units, self.facts = units, units.facts
        self.needs = cache(self._needs)

    def writers(self, reads: Iterable[Read]) -> Iterator[Visit]:
        owners = (self.units.owner(writer) for read in reads for writer in read.writers)
        return (owner for owner in owners if owner and self.units.is_moved(owner))

    def makers(self, nodes: Iterable[Node]) -> Iterator[Visit]:
        """Values also travel unseen, through collections and control dependencies."""
        hidden = (node for node in nodes if node in self.facts.deferred)
        owners = (self.units.owner(node.visit) for node in hidden)
        return (owner for owner in owners if owner and self.units.is_moved(owner))

    def guards(self, visit: Visit) -> list[Visit]:
        """The statements of its own frame that hold a unit, outermost first."""
        return [outer for outer in visit.ancestors() if outer.frame is visit.frame and outer is not visit][::-1]

    def _needs(self, visit: Visit) -> list[Visit]:
        reads = [read for holder in (*self.guards(visit), visit) for read in self.units.outer_reads(holder)]
        made = [node for node in below(visit, "made") if node.kind is not Kind.VARIABLE]
        found = [*self.writers(reads), *self.makers(source for node in made for source in node.inputs)]
        gathered = {n for h in (*self.guards(visit), visit) for inner in self.units.own(h) for e in inner.events if e.action == "gather" for n in e.nodes}
        adding = (self.units.owner(e.visit) for e in self.facts.events("collect") if gathered.intersection(e.nodes))
        found += [owner for owner in adding if owner and self.units.is_moved(owner)]
        return [other for other in dict.fromkeys(found) if other is not visit]

    def closure(self, roots: Iterable[Visit], stop: Iterable[Visit] = ()) -> list[Visit]:
        found: dict[Visit, None] = {}
        pending, stops = list(roots), set(stop)
        while pending:
            if (visit := pending.pop()) not in found and visit not in stops:
                found[visit] = None
                pending += self.needs(visit)
        return sorted(found, key=lambda visit: visit.order)

    def unit(self, visit: Visit) -> Unit:
        return self.units.by_statement[visit.statement]

    def effects_last(self, units: list[Unit]) -> list[Unit]:
        """TensorFlow 1 computed what it fetched from the weights as they were before the update."""
        late: list[Unit] = []
        for unit in units:
            needed = {self.unit(other) for visit in unit.visits for other in self.needs(visit)}
            if unit.has_effect or any(other in needed or _clash(other, unit) for other in late):
                late.append(unit)
        return [*(unit for unit in units if unit not in late), *late]


def _clash(earlier: Unit, later: Unit) -> bool:
    """Whether the later one rebinds something that the earlier one reads or writes."""
    touched = {item.cell for visit in earlier.visits for field in ("reads", "writes") for item in below(visit, field)}
    return any(write.cell in touched for visit in later.visits for write in below(visit, "writes"))
