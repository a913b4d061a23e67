"""Sorts statements into those that stay where they are and those that move into steps.

A home is a function or module whose statements are sorted one by one. A unit is one statement of a home, with all that
it calls.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Container,
    Frame,
    Instance,
    Kind,
    Node,
    Read,
    Value,
    Visit,
    flatten,
    members,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.native.slicing.choices import Choices

_HOST_ACTIONS = (
    actions.RUN,
    actions.OPEN,
    actions.SAVE,
    actions.RESTORE,
    actions.SAVER,
    actions.LOAD,
    actions.GRAPH,
    actions.WRITER,
    actions.EXPORT,
    actions.THREADS,
    actions.READ_STEP,
)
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
    # It moved, but no function needs it.
    dropped: bool = False
    # It makes an optimizer, which stays, with this learning rate, which steps compute.
    rate: ast.expr | None = None
    # What steps say in its place, if not the statement itself.
    step_code: str | None = None
    # A statement that steps put before it.
    preface: str = ""

    @property
    def order(self) -> tuple[int, int]:
        return self.statement.lineno, getattr(self.statement, "col_offset", 0)

    @property
    def made(self) -> list[Node]:
        return [node for visit in self.visits for node in below(visit, "made")]

    @property
    def has_effect(self) -> bool:
        return any(n.kind is Kind.EFFECT and not n.facts.deferred and n.op != "update_ops" for n in self.made)

    def blocked(self, code: str, cause: str, advice: str = "") -> Blocked:
        return self.visits[0].blocked(code, cause, advice=advice)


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
    def __init__(self, facts: ProgramIndex, choices: Choices, fetch_lists: set[ast.AST]) -> None:
        """`fetch_lists` holds the statements that belong to a run."""
        self.facts, self.whole, self.fetch_lists = facts, choices.whole, fetch_lists
        # With layers that build on first use, a list of variables has to be made in the step.
        selecting = (event.visit for event in facts.events(actions.SELECT))
        self._listing = {v.statement for v in selecting if choices.keras_model or self._is_amid_building(v)}
        self._splits_models = choices.keras_model
        self.homes: dict[ast.AST, None] = {}
        # Statements that hold a run, an input or a home, and so cannot move as a whole.
        self.pinned: set[ast.AST] = set()
        self.by_statement: dict[ast.AST, Unit] = {}
        self.owner = cache(self._owner)
        self._find_homes()
        for scope in self.homes:
            for frame in facts.frames_of[scope]:
                self._collect(frame.body)
        self._mark_moved()

    def is_remade(self, cell: Cell) -> bool:
        return isinstance(cell.owner, Instance) and bool(cell.owner.cls) and self.is_moved(cell.owner.made_by)

    def _is_amid_building(self, visit: Visit) -> bool:
        """Inside a scope that has made weights, which no step can be traced before the end of."""
        scopes = (
            o for o in visit.ancestors() if o.frame is visit.frame and any(n.op.endswith("_scope") for n in o.made)
        )
        made = (node for scope in scopes for node in below(scope, "made") if node.visit.order < visit.order)
        return any(node in self.facts.deferred for node in made)

    def is_lost(self, value: Value) -> bool:
        """Whether the value holds something that now exists only while a step is traced."""
        for part in flatten(value):
            made_by = part.made_by if isinstance(part, Container | Instance) else None
            if part in self.facts.deferred or (made_by and self.is_moved(made_by)):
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
        # An object that the host goes on using is built where it was, so its builders are sorted too.
        trained = self._models()
        count = -1
        while count != len(self.homes):
            count = len(self.homes)
            used = [frame for scope in self.homes for frame in facts.frames_of[scope]]
            used = [frame for frame in used if not (frame.caller and frame.caller.is_outsiders)]
            residents = {frame.receiver for frame in used} | trained
            # Once one call has made a function a home, no other call of it can move.
            for frame in (frame for frame in used if frame.caller and self._builds(frame)):
                self._pin(frame.caller)  # type: ignore[arg-type]
            for write in facts.writes:
                frame = write.visit.frame
                built = write.cell.owner is frame.receiver and frame.receiver in residents
                if built and facts.holds_deferred(write.value) and self._is_builder(frame):
                    self._pin(frame.caller or write.visit)
                    self.homes[frame.scope] = None

    def _models(self) -> set[Instance]:
        """The objects whose training op the host fetches. One that no run does without it can also move whole."""
        facts = self.facts
        reads = [read for run in facts.runs for read in run.visit.reads if isinstance(read.cell.owner, Instance)]
        training = [read for read in reads if any(node.facts.optimizer for node in read.nodes)]
        trained, pairs = {read.cell.owner for read in training}, {(read.visit, read.cell.owner) for read in training}
        computing = (read for read in reads if facts.holds_deferred(read.value))
        evaluated = {read.cell.owner for read in computing if (read.visit, read.cell.owner) not in pairs}
        given = (frame for one in trained for frame in one.made_by.callees if frame.receiver is one)
        starts = ((frame, cell.writes[0]) for frame in given for cell in frame.cells.values() if cell.writes)
        built_on = {f.receiver for f, (_, visit, value) in starts if visit is f.caller and facts.holds_deferred(value)}
        return {one for one in trained if one in evaluated or (self._splits_models and one not in built_on)}

    def _builds(self, frame: Frame) -> bool:
        return bool(frame.function) and any(n in self.facts.deferred for top in frame.body for n in below(top, "made"))

    def _builds_feed(self, visit: Visit) -> bool:
        keys = (node for event in visit.events if event.action is actions.KEY for node in event.nodes)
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
        takes_tensors = any(map(self.facts.holds_deferred, given))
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
        if self.is_plain_for_outsiders(read):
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
        gathering = (
            e
            for e in self.facts.events(actions.GATHER, actions.INSPECT)
            if any(node in self.facts.deferred for node in e.nodes)
        )
        chosen = self._listing | {found.statement for e in gathering if (found := self.unit_of(e.visit))}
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
                rebound = any(self.is_moved(writer) for _, writer, _ in read.cell.writes)
                owner = read.cell.owner
                if isinstance(owner, Instance) and all(self.owner(w) is visit for _, w, _ in read.cell.writes):
                    continue  # the unit only stores a list that the host has filled
                if rebound and (owner is visit.frame or isinstance(owner, Instance)):
                    yield from map(self.unit_of, read.writers)

    def _gets_graph_values(self, cell: Cell) -> bool:
        contents = (content for _, _, content in cell.writes)
        held = (part for content in contents for member in members(content) for part in flatten(member))
        return isinstance(cell.owner, Instance) or any(isinstance(part, Node | Instance) for part in held)

    def _is_resident(self, cell: Cell) -> bool:
        return isinstance(cell.owner, Instance) and cell.owner.made_by.statement in self.pinned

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
