"""Sorts statements into those that stay where they are and those that move into steps.

A home is a function or module whose statements are sorted one by one. A unit is one statement of a home, with all that
it calls.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Bound,
    Cell,
    Container,
    Frame,
    Function,
    Instance,
    Kind,
    Node,
    Read,
    Value,
    Visit,
    Write,
    flatten,
    members,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.native.slicing.tactics import Curable, Tactics

_HOST_ACTIONS = ("run", "open", "save", "restore", "saver", "load", "graph", "writer", "export", "threads", "read_step")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


Slot = tuple[object, str]


def slot_of(cell: Cell) -> Slot:
    """The same for one name in every calling context, and for one attribute in every related class."""
    owner = cell.owner
    if isinstance(owner, Instance):
        return (owner.cls.lineage()[-1].node if owner.cls else None), cell.name
    return getattr(owner, "scope", owner), cell.name


@dataclass(eq=False)
class Unit:
    statement: ast.stmt
    scope: ast.AST
    path: str
    visits: list[Visit] = field(default_factory=list)
    moved: bool = False
    # A plain host statement that steps repeat, and that also stays.
    copied: bool = False
    # The name under which some calls feed its result instead.
    fed_as: str = ""
    # Its target, if it runs in those calls too, and the fed value is then laid over its result.
    overlaid: ast.AST | None = None
    # It moved, but no function needs it.
    dropped: bool = False
    # It makes an optimizer, which stays, with this learning rate, which steps compute.
    rate: ast.expr | None = None
    # What steps say in its place, if not the statement itself.
    step_code: str | None = None
    # The test under which it runs, if an input may be missing, and the names that are otherwise None.
    condition: tuple[str, list[str]] | None = None

    @property
    def order(self) -> tuple[int, int]:
        return self.statement.lineno, getattr(self.statement, "col_offset", 0)

    @property
    def made(self) -> list[Node]:
        return [node for visit in self.visits for node in below(visit, "made")]

    @property
    def has_effect(self) -> bool:
        return any(n.kind is Kind.EFFECT and not n.facts.get("deferred") and n.op != "update_ops" for n in self.made)

    def blocked(self, code: str, cause: str) -> Blocked:
        return self.visits[0].blocked(code, cause)


def computed_rate(facts: ProgramIndex, call: ast.AST) -> ast.expr | None:
    """The learning rate of an optimizer, if only a step can know it."""
    if not isinstance(call, ast.Call) or not any(node.kind is Kind.OPTIMIZER for node in facts.made_at.get(call, ())):
        return None
    rate = argument(call, 0, "learning_rate")
    return (
        rate if any(node.varies_per_run and node.kind is not Kind.VARIABLE for node in facts.nodes_at(rate)) else None
    )


def _is_rebound(unit: Unit) -> bool:
    """Whether a later statement gives its name another value, which a step would then find."""
    writes = (write for visit in unit.visits for write in visit.writes)
    later = ((write.visit, other) for write in writes for time, other, _ in write.cell.writes if time > write.time)
    return any(other.statement is not unit.statement and not other.excludes(own) for own, other in later)


class Units:
    def __init__(self, facts: ProgramIndex, tactics: Tactics, fetch_lists: set[ast.AST]) -> None:
        """`fetch_lists` holds the statements that belong to a run."""
        self.facts, self.whole, self.fetch_lists = facts, tactics.whole, fetch_lists
        # With layers that build on first use, a list of variables has to be made in the step.
        selecting = (event.visit for event in facts.events("select"))
        listing = (visit.statement for visit in selecting if tactics.keras_model or self._is_amid_building(visit))
        self._told_to_move = {*listing, *tactics.also_moved}
        self._builders, self._opened, self.keyed = tactics.builders, tactics.opened, tactics.keyed
        self.homes: dict[ast.AST, None] = {}
        # Statements that hold a run, an input or a home, and so cannot move as a whole.
        self.pinned: set[ast.AST] = set()
        self.by_statement: dict[ast.AST, Unit] = {}
        self.owner = cache(self._owner)
        self._passes_tensors_on = cache(self._holds_shared_tensors)
        self._find_homes()
        for scope in self.homes:
            for frame in facts.frames_of[scope]:
                self._collect(frame.body)
        self._kept_values: set[Value] = set()
        self._lasting = self._lasting_slots() if tactics.keeps_values else {}
        self._mark_moved()
        # An object that each trace makes anew keeps nothing.
        while remade := self._lasting.keys() & {slot_of(w.cell) for w in facts.writes if self.is_remade(w.cell)}:
            self._lasting = {slot: found for slot, found in self._lasting.items() if slot not in remade}
            self._mark_moved()
        # What moved code hands back to the host when it is first traced, with the unit that does.
        self.kept = {slot: moved for slot, found in self._lasting.items() if (moved := [u for u in found if u.moved])}
        self.keepers = dict.fromkeys(unit for found in self.kept.values() for unit in found)
        written = (write for write in facts.writes if slot_of(write.cell) in self.kept)
        self._kept_values = {part for write in written for part in flatten(write.value)}

    def is_remade(self, cell: Cell) -> bool:
        return isinstance(cell.owner, Instance) and bool(cell.owner.cls) and self.is_moved(cell.owner.made_by)

    def _is_amid_building(self, visit: Visit) -> bool:
        """Inside a scope that has made weights, which no step can be traced before the end of."""
        scopes = (
            o for o in visit.ancestors() if o.frame is visit.frame and any(n.op.endswith("_scope") for n in o.made)
        )
        made = (node for scope in scopes for node in below(scope, "made") if node.visit.order < visit.order)
        return any(node in self.facts.deferred for node in made)

    def _lasting_slots(self) -> dict[Slot, list[Unit]]:
        """The names that are bound once to variables or plain values, and that are better read than computed again."""
        writers: dict[Slot, dict[Unit | None, None]] = defaultdict(dict)
        for write in self.facts.writes:
            owner = write.cell.owner
            if write.value != NONE and (isinstance(owner, Instance) or getattr(owner, "scope", None) in self.homes):
                writers[slot_of(write.cell)][self.unit_of(write.visit) if self._lasts(write) else None] = None
        found = {}
        for read in self.facts.reads:
            own, reader = writers.get(slot_of(read.cell), {}), self.unit_of(read.visit)
            if own and None not in own and reader and reader not in own:
                static = any(e.action in ("inspect", "dataset_layout") for w in read.writers for e in w.events)
                if read.nodes or static or reader.statement in self.pinned or isinstance(reader.statement, ast.Return):
                    found[slot_of(read.cell)] = [unit for unit in own if unit]
        return found

    def _lasts(self, write: Write) -> bool:
        parts, unit = flatten(write.value), self.unit_of(write.visit)
        if any(
            isinstance(p, Function | Bound) or getattr(p, "kind", Kind.VARIABLE) is not Kind.VARIABLE for p in parts
        ):
            return False
        cells = [write.cell, *(part.cell for part in parts if isinstance(part, Container))]
        others = (visit for cell in cells for _, visit, value in cell.writes if value != NONE)
        return all(self.unit_of(visit) is unit or visit.excludes(write.visit) for visit in others)

    def keeps_tensors(self, unit: Unit) -> bool:
        """Whether a name that outlasts the trace holds an object from which other units take tensors."""
        kept = (w.value for visit in unit.visits for w in visit.writes if slot_of(w.cell) in self.kept)
        objects = (part for value in kept for part in flatten(value) if isinstance(part, Instance))
        return any(self._passes_tensors_on(cell) for one in objects for cell in one.cells.values())

    def is_kept(self, read: Read) -> bool:
        return bool(self._lasting) and slot_of(read.cell) in self._lasting

    def is_lost(self, value: Value) -> bool:
        """Whether the value holds something that now exists only while a step is traced."""
        for part in flatten(value):
            made_by = part.made_by if isinstance(part, Container | Instance) else None
            if part in self.facts.deferred or (made_by and self.is_moved(made_by) and part not in self._kept_values):
                return True
        return False

    @property
    def moved(self) -> list[Unit]:
        return [unit for unit in self.by_statement.values() if unit.moved]

    def _pin(self, visit: Visit) -> None:
        for outer in visit.ancestors():
            self.pinned.add(outer.statement)
            self.homes[outer.frame.scope] = None

    def _find_homes(self) -> None:
        facts = self.facts
        for trace in facts.traces:
            self.homes.update(dict.fromkeys(frame.scope for frame in trace.modules.values()))
        for event in facts.events(*_HOST_ACTIONS):
            self._pin(event.visit)
        for node in facts.of_kind(Kind.INPUT, Kind.INITIALIZER):
            self._pin(node.visit)
        for visit in facts.visits:
            if self._builds_feed(visit):
                self._pin(visit)
        for frame in (frame for scope in self._opened for frame in facts.frames_of[scope] if frame.caller):
            self._pin(frame.caller)  # type: ignore[arg-type]
            self.homes[frame.scope] = None
        # An object that the host goes on using is built where it was, so its builders are sorted too.
        count = -1
        while count != len(self.homes):
            count = len(self.homes)
            used = [frame for scope in self.homes for frame in facts.frames_of[scope]]
            used = [frame for frame in used if not (frame.caller and frame.caller.is_outsiders)]
            residents = {frame.receiver for frame in used}
            # Once one call has made a function a home, no other call of it can move.
            for frame in (frame for frame in used if frame.caller and self._builds(frame)):
                self._pin(frame.caller)  # type: ignore[arg-type]
            for write in facts.writes:
                frame = write.visit.frame
                built = write.cell.owner is frame.receiver and frame.receiver in residents
                if built and facts.holds_deferred(write.value) and self._is_builder(frame):
                    self._pin(frame.caller or write.visit)
                    self.homes[frame.scope] = None

    def _builds(self, frame: Frame) -> bool:
        return bool(frame.function) and any(n in self.facts.deferred for top in frame.body for n in below(top, "made"))

    def _builds_feed(self, visit: Visit) -> bool:
        keys = (node for event in visit.events if event.action == "key" for node in event.nodes)
        return any(node.kind is not Kind.VARIABLE for node in keys)

    def _is_builder(self, frame: Frame) -> bool:
        """A constructor, or a method that a builder calls for its assignments alone."""
        caller = frame.caller
        if caller is None or getattr(frame.scope, "name", "") == "__init__":
            return caller is not None
        targets = {f.scope for v in self.facts.visits_of[caller.statement] for f in v.callees if f.call is frame.call}
        alone = isinstance(caller.statement, ast.Expr) and caller.statement.value is frame.call and len(targets) == 1
        given = (content for cell in frame.cells.values() for _, visit, content in cell.writes if visit is caller)
        at_home = caller.frame.scope in self.homes or (caller.frame.receiver and self._is_builder(caller.frame))
        takes_tensors = frame.scope not in self._builders and any(map(self.facts.holds_deferred, given))
        return alone and bool(at_home) and not takes_tensors

    def _collect(self, visits: list[Visit]) -> None:
        for visit in visits:
            statement = visit.statement
            unit = Unit(statement, visit.frame.scope, visit.frame.path)
            self.by_statement.setdefault(statement, unit).visits.append(visit)
            if self.is_open(statement):
                self._collect(visit.inner)

    def is_open(self, statement: ast.AST) -> bool:
        """Whether the statements inside this one are units of their own."""
        return statement in self.pinned or (isinstance(statement, ast.If | ast.With) and statement not in self.whole)

    def _owner(self, visit: Visit) -> Visit | None:
        """The visit of the unit that this one ran within."""
        for outer in visit.ancestors():
            if outer.statement in self.by_statement:
                return outer
        return None

    def unit_of(self, visit: Visit) -> Unit | None:
        owner = self.owner(visit)
        return self.by_statement[owner.statement] if owner else None

    def opening(self, visit: Visit, blocked: Blocked) -> Curable:
        """Asks for another plan that sorts the statements of the function which the visit's unit calls."""
        owner = self.owner(visit)
        called = (outer.frame for outer in visit.ancestors() if owner and outer.frame.caller is owner)
        once = (frame.scope for frame in called if isinstance(frame.scope, ast.FunctionDef))
        return Curable(blocked, opened=once)

    def is_dormant(self, visit: Visit) -> bool:
        """Part of a helper that nothing in the project calls. It stays as it is."""
        return visit.is_outsiders and (visit.frame.scope not in self.homes or "traced" in visit.memo)

    def is_moved(self, visit: Visit) -> bool:
        unit = self.unit_of(visit)
        return bool(unit and unit.moved)

    def own(self, visit: Visit) -> list[Visit]:
        """A unit's visit with those within it, but for other units."""
        return [inner for inner in visit.subtree if self.owner(inner) is visit]

    def outer_reads(self, visit: Visit) -> Iterator[Read]:
        """What a unit reads that it did not itself put there."""
        for inner in self.own(visit):
            yield from (r for r in inner.reads if any(self.owner(writer) is not visit for writer in r.writers))

    def reads_moved(self, read: Read) -> bool:
        """Whether the name now gets its value in a step. A host container that a trace changes does not count."""
        if self.is_kept(read) or self.is_plain_for_outsiders(read):
            return False
        if not any(unit and unit.moved and not unit.copied for unit in map(self.unit_of, read.writers)):
            return False
        binders = {visit for _, visit, _ in read.cell.writes} & read.writers
        return any(map(self.is_moved, binders)) or bool(read.nodes and not self._was_passed(read))

    def is_plain_for_outsiders(self, read: Read) -> bool:
        """A caller outside the project who has an object that a step made also has its settings and variables."""
        remade = read.visit.is_outsiders and self.is_remade(read.cell)
        return remade and not self.facts.holds_deferred(read.value) and not self.is_moved(read.visit)

    def _was_passed(self, read: Read) -> bool:
        """All that moved code filled, it also made. The host only gave it a name, or a place among other things."""
        held = (part for part in read.parts if isinstance(part, Container) and not self.is_moved(part.made_by))
        return not any(self.is_moved(writer) for part in held for _, writer, _ in part.cell.writes)

    def _packs_for_host(self, unit: Unit) -> bool:
        """`ops = {"loss": loss, "saver": saver}`, which is returned or passed to the code that runs the graph."""
        value = unit.statement.value if isinstance(unit.statement, ast.Assign) else None
        if (
            value is None
            or any(visit.callees for visit in unit.visits)
            or (unit.made and not isinstance(value, ast.Dict))
        ):
            return False
        packs = all(isinstance(found, Container) and found.made_by in unit.visits for found in self.facts.values(value))
        readers = (read.visit for read in self.facts.reads_after(unit.visits))
        return packs and any(
            not visit.runs
            and (visit.statement in self.pinned or isinstance(visit.statement, ast.Return))
            and visit.statement in self.by_statement
            for visit in readers
        )

    def _can_move(self, unit: Unit) -> bool:
        statement = unit.statement
        fixed = isinstance(statement, (*_DEFINITIONS, ast.Return, ast.Pass)) or statement in self.fetch_lists
        return not fixed and not self.is_open(statement)

    def _mark_moved(self) -> None:
        movable = [unit for unit in self.by_statement.values() if self._can_move(unit)]
        for unit in movable:
            if isinstance(unit.statement, ast.Assign) and not _is_rebound(unit):
                unit.rate = computed_rate(self.facts, unit.statement.value)
            unit.copied = unit.rate is not None
        pending = [unit for unit in movable if unit.rate or any(node in self.facts.deferred for node in unit.made)]
        pending = [unit for unit in pending if not self._packs_for_host(unit)]
        # An optimizer whose name is used again cannot be found by it later, so each trace makes its own.
        pending += [
            u for u in movable if isinstance(u.statement, ast.Assign) and computed_rate(self.facts, u.statement.value)
        ]
        shown = {e.visit.statement for e in self.facts.events("show") if any(n.kind is Kind.INPUT for n in e.nodes)}
        gathering = (e for e in self.facts.events("gather") if any(node in self.facts.deferred for node in e.nodes))
        chosen = self._told_to_move | shown | {found.statement for e in gathering if (found := self.unit_of(e.visit))}
        pending += [unit for unit in movable if unit.statement in chosen]
        while pending:
            for unit in pending:
                unit.moved = True
            pulled = {other for unit in self.moved for other in self._needed_with(unit)}
            following = (u for u in movable if not u.moved and (u in pulled or self._follows_moved(u)))
            pending = [unit for unit in following if unit in pulled or not self._packs_for_host(unit)]
            for unit in pending:
                unit.copied = unit in pulled and self._is_plain(unit) and self._host_reads(unit)

    def _follows_moved(self, unit: Unit) -> bool:
        return any(self.reads_moved(read) for visit in unit.visits for read in self.outer_reads(visit))

    def _needed_with(self, unit: Unit) -> Iterator[Unit | None]:
        """Whoever starts a name or a container that moved code goes on to change."""
        for visit in unit.visits:
            for write in below(visit, "writes"):
                if isinstance(write.cell.owner, Container | Instance) and not self._is_resident(write.cell):
                    maker = self.unit_of(write.cell.owner.made_by)
                    local = maker and (
                        maker.scope is unit.scope
                        or maker.visits[0].frame.receiver in {v.frame.receiver for v in unit.visits} - {None}
                    )
                    yield (
                        maker
                        if local
                        and self._gets_graph_values(write.cell)
                        or maker
                        and maker.scope is unit.scope
                        and write.visit.frame is visit.frame
                        else None
                    )
            for read in self.outer_reads(visit):
                rivals = (w for _, w, _ in read.cell.writes if not (self._is_keeper(read.value) and w.excludes(visit)))
                rebound = not self.is_kept(read) and any(map(self.is_moved, rivals))
                owner = read.cell.owner
                if isinstance(owner, Instance) and all(self.owner(w) is visit for _, w, _ in read.cell.writes):
                    continue  # the unit only stores a list that the host has filled
                if rebound and (owner is visit.frame or (isinstance(owner, Instance) and not self._only_keeps(owner))):
                    yield from map(self.unit_of, read.writers)

    def _gets_graph_values(self, cell: Cell) -> bool:
        contents = (content for _, _, content in cell.writes)
        held = (part for content in contents for member in members(content) for part in flatten(member))
        return isinstance(cell.owner, Instance) or any(isinstance(part, Node | Instance) for part in held)

    def _is_keeper(self, value: Value) -> bool:
        return isinstance(value, Instance) and self._only_keeps(value)

    def _is_resident(self, cell: Cell) -> bool:
        owner = cell.owner
        if not isinstance(owner, Instance):
            return False
        from_outside = all(writer.frame.receiver is not owner for _, writer, _ in cell.writes)
        return (
            owner.made_by.statement in self.pinned or self._only_keeps(owner) or (from_outside and bool(self._lasting))
        )

    def _only_keeps(self, owner: Instance) -> bool:
        """An object such as a cell, that is given weights when it is first applied and hands no tensor on."""
        cells = owner.cells.values()
        lasts = self._lasting and any(slot_of(cell) in self._lasting for cell in cells)
        return (
            bool(lasts) and owner.made_by.statement not in self.pinned and not any(map(self._passes_tensors_on, cells))
        )

    def _holds_shared_tensors(self, cell: Cell) -> bool:
        held = (node for _, _, value in cell.writes for node in nodes_in(value))
        if all(node.kind is Kind.VARIABLE or node not in self.facts.deferred for node in held):
            return False
        reads = self.facts.reads_from[cell]
        return any(self.owner(writer) is not self.owner(read.visit) for read in reads for writer in read.writers)

    def _is_plain(self, unit: Unit) -> bool:
        visits = [inner for visit in unit.visits for inner in visit.subtree]
        holds = any(
            isinstance(w.value, Container | Instance) or isinstance(w.target, ast.Attribute)
            for v in visits
            for w in v.writes
        )
        return not holds and not any(v.made or v.impure for v in visits) and not self._follows_moved(unit)

    def _host_reads(self, unit: Unit) -> bool:
        cells = {write.cell for visit in unit.visits for write in visit.writes}
        return any(read.cell in cells and not self.is_moved(read.visit) for read in self.facts.reads_after(unit.visits))
