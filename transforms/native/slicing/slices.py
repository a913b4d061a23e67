"""Finds the units that a run needs, and the order in which a step may run them."""

from collections.abc import Iterable, Iterator
from functools import cache

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Container, Kind, Node, Visit
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.slicing.aliases import Aliases
from tfmigrate.transforms.native.slicing.units import Unit

_FIELDS = ("reads", "writes", "events")


class Slicer:
    """Works on the visits of moved units, so each calling context gets only what it needs."""

    def __init__(self, aliases: Aliases) -> None:
        self.aliases, self.units, self.facts = aliases, aliases.units, aliases.facts
        self.needs = cache(self._needs)
        self._footprint = cache(_Footprint)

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

    def _needs(self, visit: Visit) -> list[Visit]:
        own = [inner for holder in (*self.guards(visit), visit) for inner in self.units.own(holder)]
        found = self.moved(writer for inner in own for writer in self.aliases.writers(inner))
        made = [node for node in below(visit, "made") if node.kind is not Kind.VARIABLE]
        found += self.makers(source for node in made for source in node.inputs)
        return [other for other in dict.fromkeys([*found, *self.collectors(own)]) if other is not visit]

    def collectors(self, visits: Iterable[Visit]) -> list[Visit]:
        """The units that fill the collections which these read, or that tie an average to this trace's tensor."""
        events = (event for visit in visits for event in visit.events)
        sought = {
            node
            for event in events
            if event.action in (actions.GATHER, actions.SHADOW_OF_A_TENSOR)
            for node in event.nodes
        }
        return self.moved(
            e.visit for e in self.facts.events(actions.COLLECT, actions.SHADOW) if sought.intersection(e.nodes)
        )

    def closure(self, roots: Iterable[Visit]) -> list[Visit]:
        found: dict[Visit, None] = {}
        pending = list(roots)
        while pending:
            if (visit := pending.pop()) not in found:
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
            changed = (self._footprint(other).is_changed_by(self._footprint(unit)) for other in late)
            if unit.has_effect or not needed.isdisjoint(late) or any(changed):
                late.append(unit)
        return [*(unit for unit in units if unit not in late), *late]


class _Footprint:
    """The names, containers and collections that a unit has to do with."""

    def __init__(self, unit: Unit) -> None:
        reads, writes, events = ([item for visit in unit.visits for item in below(visit, field)] for field in _FIELDS)
        self.written = {write.cell for write in writes}
        held = (part.cell for read in reads for part in read.parts if isinstance(part, Container))
        self.touched = {*self.written, *(read.cell for read in reads), *held}
        self.gathered = {event.detail for event in events if event.action is actions.GATHER}
        self.collected = {event.detail for event in events if event.action is actions.COLLECT}
        self.actions = {event.action for event in events}

    def is_changed_by(self, later: "_Footprint") -> bool:
        lists_variables = "regularization_losses" in self.gathered or actions.SELECT in self.actions
        return bool(
            self.gathered & later.collected
            or (lists_variables and actions.CREATE in later.actions)
            or self.touched & later.written
        )
