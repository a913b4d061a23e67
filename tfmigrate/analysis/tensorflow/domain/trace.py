"""What the interpreter saw: each statement in each calling context, with what it read, wrote, made and ran."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tfmigrate.analysis.tensorflow.domain.values import Cell, Cells, Function, Instance, Node, Value
from tfmigrate.core.blocked import Blocked


class Frame:
    """One activation of a module, class body, function or comprehension."""

    def __init__(self, scope: ast.AST, path: str, outer: Frame | None, caller: Visit | None) -> None:
        self.scope, self.path, self.outer, self.caller = scope, path, outer, caller
        self.cells = Cells(self)
        self.function: Function | None = None
        self.call: ast.AST | None = None
        # The first argument of a method.
        self.receiver: Value | None = None
        self.body: list[Visit] = []
        self.shared_names: dict[str, Frame] = {}
        self.star_imports: list[str] = []
        # The frames whose names this one sees, itself first.
        seen = outer.enclosing if outer else ()
        self.enclosing: tuple[Frame, ...] = (self, *(f for f in seen if not isinstance(f.scope, ast.ClassDef)))

    @property
    def module(self) -> Frame:
        return self.outer.module if self.outer else self


@dataclass(eq=False, slots=True)
class Read:
    """A name or attribute that was looked up."""

    expr: ast.AST
    visit: Visit
    cell: Cell
    value: Value
    time: int
    # Who may have set the cell, or changed a container in it.
    writers: frozenset[Visit]
    # The value and all that it contained at the time.
    parts: list[Value]

    @property
    def nodes(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node)]


@dataclass(eq=False, slots=True)
class Write:
    """`target` is the name or attribute that was bound, or the expression that changed a container."""

    target: ast.AST | None
    visit: Visit
    cell: Cell
    value: Any
    time: int


@dataclass(eq=False, slots=True)
class Feed:
    """What a feed dictionary held when it was used."""

    certain: dict[Node, Value]
    maybe: dict[Node, Value]
    # It comes from a caller outside the project, and may hold anything.
    is_open: bool = False

    @property
    def nodes(self) -> list[Node]:
        return [*self.certain, *self.maybe]


@dataclass(eq=False, slots=True)
class Run:
    """A `run` or `eval` call in one calling context."""

    call: ast.Call
    visit: Visit
    session: Node | None
    fetch_expr: ast.expr
    feed_expr: ast.expr | None
    # Fetched whichever way the program went, and only on some paths.
    certain: dict[Node, None]
    maybe: dict[Node, None]
    feed: Feed
    # The keys of a written-out feed that are variables, which `feed` leaves out.
    held: list[ast.expr] = field(default_factory=list)
    # It is fed tensors, and gives tensors, while a SavedModel is traced.
    is_served: bool = False

    @property
    def fetched(self) -> list[Node]:
        return [*self.certain, *self.maybe]


@dataclass(eq=False, slots=True)
class Event:
    """Something done to a graph or its state, such as "run", "save" or "select"."""

    action: str
    expr: ast.AST
    visit: Visit
    time: int
    nodes: list[Node]
    detail: Any = None


class Visit:
    """One statement in one calling context. Passes over a loop's body share their visits."""

    def __init__(self, statement: ast.stmt, frame: Frame, parent: Visit | None, order: int, trace: Trace) -> None:
        self.statement, self.frame, self.parent, self.order, self.trace = statement, frame, parent, order, trace
        # It stands for a call from outside the project, or only such a call leads here.
        self.is_outside_call = False
        self.is_outsiders: bool = parent is not None and parent.is_outsiders
        # Where a name may hold one of several models, each is followed on its own. This says which.
        self.case: dict[Cell, Value] = {}
        # The statements inside this one, and the frames that it called.
        self.inner: list[Visit] = []
        self.callees: list[Frame] = []
        self.ends: list[int] = []
        self.reads: list[Read] = []
        self.writes: list[Write] = []
        self.made: list[Node] = []
        self.runs: dict[Any, Run] = {}
        self.events: list[Event] = []
        # Why running it again would not be the same.
        self.impure: list[tuple[ast.AST, str]] = []
        self.values: dict[ast.AST, Value] = {}
        self.memo: dict[Any, Any] = {}
        # For an `if`: which of its branches were followed.
        self.taken: set[bool] = set()
        # The writers of all that it sets.
        self.alone = frozenset((self,))

    @cached_property
    def subtree(self) -> list[Visit]:
        """This visit and all that ran within it. Only for use once interpretation has ended."""
        nested = [*self.inner, *(visit for frame in self.callees for visit in frame.body)]
        return [self, *(visit for child in nested for visit in child.subtree)]

    def ancestors(self) -> Iterator[Visit]:
        """Itself, then outwards through enclosing statements and callers."""
        visit: Visit | None = self
        while visit:
            yield visit
            visit = visit.parent

    def is_other_case(self, other: Visit) -> bool:
        return any(other.case.get(cell, value) is not value for cell, value in self.case.items())

    def excludes(self, other: Visit) -> bool:
        """Whether the two lie on different sides of one `if`, or in different targets of one call."""
        if self.is_other_case(other):
            return True
        mine = {outer.parent: outer for outer in self.ancestors()}
        theirs = next((outer for outer in other.ancestors() if outer.parent in mine), None)
        if theirs is None or theirs.parent is None or (ours := mine[theirs.parent]) is theirs:
            return False
        if isinstance(fork := theirs.parent.statement, ast.If) and ours.frame is theirs.frame is theirs.parent.frame:
            return (ours.statement in fork.body) != (theirs.statement in fork.body)
        return ours.frame.call is theirs.frame.call and ours.frame.scope is not theirs.frame.scope

    def blocked(self, code: str, cause: str, at: ast.AST | None = None) -> Blocked:
        return Blocked(self.frame.path, getattr(at, "lineno", self.statement.lineno), code, cause)


@dataclass(eq=False)
class Trace:
    """All that one entry point does."""

    entry: str
    modules: dict[str, Frame] = field(default_factory=dict)
    import_names: dict[str, str] = field(default_factory=dict)
    visits: list[Visit] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    called: set[ast.AST] = field(default_factory=set)
    # When, and by whom, each unknown host object may have been changed in place.
    mutations: dict[object, list[tuple[int, Visit]]] = field(default_factory=dict)
    blockers: list[Blocked] = field(default_factory=list)

    @property
    def nodes(self) -> list[Node]:
        return [node for visit in self.visits for node in visit.made]

    @property
    def runs(self) -> list[Run]:
        return [run for visit in self.visits for run in visit.runs.values()]
