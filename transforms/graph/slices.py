"""Finds the units that a run needs, and the order in which a step may run them."""

from collections.abc import Iterable, Iterator
from functools import cache

from tfmigrate.analysis.trace import Visit, Write
from tfmigrate.analysis.values import Container, Kind, Node
from tfmigrate.transforms.graph.aliases import Aliases
from tfmigrate.transforms.graph.facts import below
from tfmigrate.transforms.graph.units import Unit


class Slicer:
    """Works on the visits of moved units, so each calling context gets only what it needs."""

    def __init__(self, aliases: Aliases) -> None:
        self.aliases, self.units, self.facts = aliases, aliases.units, aliases.facts
        self.needs = cache(self._needs)

    def moved(self, visits: Iterable[Visit]) -> list[Visit]:
        """The moved units that these ran within."""
        owners = dict.fromkeys(map(self.units.owner, visits))
        return sorted(
            (owner for owner in owners if owner and self.units.is_moved(owner)), key=lambda owner: owner.order
        )

    def makers(self, nodes: Iterable[Node]) -> Iterator[Visit]:
        """Values also travel unseen, through collections and control dependencies."""
        hidden = (node for node in nodes if node in self.facts.deferred)
        owners = (self.units.owner(node.visit) for node in hidden)
        return (owner for owner in owners if owner and self.units.is_moved(owner))

    def guards(self, visit: Visit) -> list[Visit]:
        """The statements of its own frame that hold a unit, outermost first."""
        return [outer for outer in visit.ancestors() if outer.frame is visit.frame and outer is not visit][::-1]

    def _needs(self, visit: Visit, cuts: frozenset[Write] = frozenset()) -> list[Visit]:
        """`cuts` are assignments whose value is fed instead."""
        own = [inner for holder in (*self.guards(visit), visit) for inner in self.units.own(holder)]
        fed, skipped = {cut.value for cut in cuts}, {cut.visit for cut in cuts}
        others = {w for inner in own for read in inner.reads if read.value not in fed for w in read.writers}
        found = self.moved(w for inner in own for w in self.aliases.writers(inner) if w not in skipped or w in others)
        made = [node for node in below(visit, "made") if node.kind is not Kind.VARIABLE]
        found += self.makers(source for node in made for source in node.inputs if source not in fed)
        return [other for other in dict.fromkeys([*found, *self.collectors(own)]) if other is not visit]

    def collectors(self, visits: Iterable[Visit]) -> list[Visit]:
        """The units that fill the collections which these read, or that tie an average to this trace's tensor."""
        events = (event for visit in visits for event in visit.events)
        sought = {node for event in events if event.action in ("gather", "shadow_of_a_tensor") for node in event.nodes}
        return self.moved(e.visit for e in self.facts.events("collect", "shadow") if sought.intersection(e.nodes))

    def closure(self, roots: Iterable[Visit], cuts: frozenset[Write] = frozenset()) -> list[Visit]:
        found: dict[Visit, None] = {}
        pending = list(roots)
        while pending:
            if (visit := pending.pop()) not in found:
                found[visit] = None
                pending += self.needs(visit, cuts)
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
    """Whether the later one changes a name, a container or a collection that the earlier one reads or writes."""
    touched = {item.cell for visit in earlier.visits for field in ("reads", "writes") for item in below(visit, field)}
    held = (part for visit in earlier.visits for read in below(visit, "reads") for part in read.parts)
    touched |= {part.cell for part in held if isinstance(part, Container)}
    first, then = ([event for visit in unit.visits for event in below(visit, "events")] for unit in (earlier, later))
    gathered = {event.detail for event in first if event.action == "gather"}
    if any(event.action == "collect" and event.detail in gathered for event in then):
        return True
    listing = "regularization_losses" in gathered or any(event.action == "select" for event in first)
    if listing and any(event.action == "create" for event in then):
        return True
    return any(write.cell in touched for visit in later.visits for write in below(visit, "writes"))
