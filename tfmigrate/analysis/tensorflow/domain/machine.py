"""The interpreter's state, and the primitive steps that record a trace."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.actions import Hidden
from tfmigrate.analysis.tensorflow.domain.correlation import Forks
from tfmigrate.analysis.tensorflow.domain.heap import Changes, Heap
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.sizes import marked
from tfmigrate.analysis.tensorflow.domain.values import (
    HOLDERS,
    HOST,
    NONE,
    OBJECT,
    SETTING,
    Action,
    Arguments,
    Bound,
    Cell,
    Const,
    Container,
    Entries,
    Event,
    Frame,
    Host,
    Instance,
    Items,
    Kind,
    Method,
    Module,
    Node,
    Read,
    State,
    Trace,
    Unknown,
    Value,
    Visit,
    Write,
    flatten,
    members,
    nodes_in,
    upstream,
)
from tfmigrate.analysis.tensorflow.modules import Modules

T = TypeVar("T")
# Real programs settle in two or three.
_LOOP_PASSES = 8
# Merging this many values takes about as long as following one statement.
_VALUES_PER_STEP = 16
# A program that is blocked is followed on only for the report, which is not worth a long wait.
STEPS_ONCE_BLOCKED = 40_000


class DeadEnd(Exception):
    """The path being followed does not go on: it raised, returned or left its loop."""


@dataclass
class Exits:
    """The paths that left a function or loop early, as changes since it was entered."""

    mark: int
    paths: list[Changes] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)


class Machine(ABC):
    visit: Visit
    frame: Frame
    graph: Node

    def __init__(
        self,
        modules: Modules,
        entry: str,
        both_ways: frozenset[ast.AST],
        helpers: frozenset[str] = frozenset(),
    ) -> None:
        """`helpers` are files without TensorFlow whose objects are given tensors."""
        self.modules, self.both_ways, self.helpers = modules, both_ways, helpers
        self.trace = Trace(entry)
        # The conditions for which it matters whether they are in `both_ways`.
        self.decided: set[ast.AST] = set()
        self.heap = Heap()
        self.forks = Forks(self.heap)
        self.clock = 0
        # The step at which to give up, since the program is blocked anyway.
        self.last_step: int | None = None
        self.loaded: dict[str, Module] = {}
        self.module_states: dict[str, Changes] = {}
        # Tells apart the turns of unrolled loops within one visit.
        self.turn: tuple[int, ...] = ()
        self.loop_depth = 0
        # The objects that have made placeholders, and which of several a name is taken to hold.
        self.models: set[Value] = set()
        self.case: dict[Cell, Value] = {}
        self.stack: list[ast.AST] = []
        self.returns: list[Exits] = []
        self.yields: list[list[Value]] = []
        self.breaks: list[Exits] = []
        self.continues: list[Exits] = []
        # The open TensorFlow contexts: scopes, sessions and control dependencies.
        self.contexts: list[Node] = []
        self.default_session: Node | None = None
        # The roots of the host values that may be iterators.
        self.iterators: set[object] = set()

    @abstractmethod
    def evaluate(self, expr: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, body: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def attribute(self, value: Value, name: str, expr: ast.AST) -> Value: ...

    @abstractmethod
    def call(self, callee: Value, args: Arguments, expr: ast.AST) -> Value: ...

    @property
    def spent(self) -> int:
        """The work so far, in steps."""
        return self.clock + self.heap.work // _VALUES_PER_STEP

    def once(self, key: Any, make: Callable[[], T]) -> T:
        """The same object on every pass over the current statement, so that loops reach a fixed point."""
        memo, key = self.visit.memo, (key, self.turn)
        if key not in memo:
            memo[key] = make()
        result: T = memo[key]
        return result

    def outside_call(self, module: Frame, line: int) -> Visit:
        """Stands for a statement that calls into the module from outside the project."""
        visit = Visit(ast.Pass(lineno=line), module, None, self.clock, self.trace)
        visit.is_outside_call = visit.is_outsiders = True
        self.trace.visits.append(visit)
        module.body.append(visit)
        return visit

    def read(self, cell: Cell, expr: ast.AST) -> Value:
        assert cell.state
        value: Value = cell.state.content
        writers, parts = cell.state.writers, [value]
        if type(value) in HOLDERS:
            parts = flatten(value)
            self.heap.work += len(parts)
            for part in parts:
                if type(part) is Container and part.cell.state:
                    writers |= part.cell.state.writers
        self.visit.reads.append(Read(expr, self.visit, cell, value, self.clock, writers, parts))
        return value

    def attributes_read(self, instance: Instance, call: ast.AST) -> list[Node]:
        """The graph values in an object, which the library method that is being called reads out of sight."""
        unseen = self.once((call, "unseen"), lambda: ast.copy_location(ast.Pass(), call))
        return nodes_in(*(self.read(cell, unseen) for cell in list(instance.cells.values()) if cell.state))

    def write(self, cell: Cell, content: Any, target: ast.AST | None, *, adding: bool = False) -> None:
        """`adding` keeps the earlier writers, as a change to a container does."""
        self.clock += 1
        writers = self.visit.alone
        self.heap.set(cell, State(content, cell.state.writers | writers if adding and cell.state else writers))
        cell.writes.append((self.clock, self.visit, content))
        self.visit.writes.append(Write(target, self.visit, cell, content, self.clock))

    def container(self, content: Items | Entries, key: Any, fields: tuple[str, ...] = ()) -> Container:
        made = self.once((key, type(content)), lambda: Container(content, self.visit, fields))
        if made.content != content:
            self.heap.set(made.cell, State(content, frozenset()))
        return made

    def host(self, expr: ast.AST, *, may_be_iterator: bool = False) -> Host:
        """A plain value that this expression made."""
        if may_be_iterator:
            self.iterators.add((self.visit, expr))
        return Host(frozenset({(self.visit, expr)}))

    def unknown(self, expr: ast.AST, origin: str) -> Unknown:
        return Unknown(self.host(expr).roots, origin)

    def consume(self, value: Value, expr: ast.AST) -> None:
        """Notes that the value is gone through, which uses an iterator up."""
        roots = self.iterators.intersection(value.roots) if isinstance(value, Host) else set()
        for root in [(value.made_by, value)] if isinstance(value, Container) and value.is_iterator else roots:
            self.visit.events.append(Event(actions.CONSUME, expr, self.visit, self.clock, [], root))

    def mutate(self, value: Value) -> None:
        self.clock += 1
        for part in flatten(value.receiver if isinstance(value, Method) else value):
            if isinstance(part, Container | Instance):
                self.trace.mutations.setdefault(part, []).append((self.clock, self.visit))
            for root in marked(part).roots - {SETTING, OBJECT, "parsed"} if isinstance(part, Host) else ():
                self.trace.mutations.setdefault(root, []).append((self.clock, self.visit))
                self.visit.events.append(Event(actions.MUTATE, self.visit.statement, self.visit, self.clock, [], root))

    def hand_over(self, args: Arguments) -> None:
        """To code that may change what it is given. A single setting cannot be changed."""
        for value in (value for value in args.all() if SETTING not in getattr(value, "roots", ())):
            self.mutate(value)

    def node(self, kind: Kind, op: str, expr: ast.AST, inputs: Iterable[Node] = (), part: Any = None) -> Node:
        def make() -> Node:
            self.visit.made.append(Node(kind, op, expr, self.visit, getattr(self, "graph", None)))
            return self.visit.made[-1]

        node = self.once((expr, kind, op, part), make)
        node.inputs.update(dict.fromkeys(other for other in inputs if other is not node))
        if kind in (Kind.TENSOR, Kind.EFFECT):
            for context in (context for context in reversed(self.contexts) if context.op == "control_dependencies"):
                if context.facts.arguments.all() == [NONE]:
                    break
                node.inputs.update(context.inputs)
        node.varies_per_run |= kind in (Kind.INPUT, Kind.VARIABLE, Kind.EFFECT) or any(
            other.varies_per_run for other in node.inputs
        )
        node.many |= self.loop_depth > 0
        return node

    @overload
    def event(self, action: Action[None], expr: ast.AST, nodes: Iterable[Node] = ()) -> None: ...

    @overload
    def event(self, action: Action[T], expr: ast.AST, nodes: Iterable[Node] = (), *, detail: T) -> None: ...

    def event(self, action: Action[Any], expr: ast.AST, nodes: Iterable[Node] = (), *, detail: Any = None) -> None:
        self.clock += 1
        event = Event(action, expr, self.visit, self.clock, list(nodes), detail)
        self.visit.events.append(event)
        self.trace.events.append(event)

    def impure(self, expr: ast.AST, reason: str) -> None:
        self.visit.impure.append((expr, reason))

    def block(self, code: str, cause: str, at: ast.AST, advice: str = "") -> None:
        self.trace.blockers.append(self.visit.blocked(code, cause, at, advice))
        if self.last_step is None and not self.visit.is_outsiders:
            self.last_step = self.spent + STEPS_ONCE_BLOCKED

    def escape(self, values: Sequence[Value], where: str, at: ast.AST) -> None:
        """Blocks if a graph value goes where it cannot be followed."""
        if isinstance(self.visit.statement, ast.Raise):  # it only goes into a message
            return
        parts = [part for value in values for part in (flatten(value) if type(value) is not Bound else ())]
        for instance in (part for part in parts if isinstance(part, Instance)):
            self.event(actions.HIDDEN, at, detail=Hidden(instance, f"goes into {where}"))
        nodes = [node for node in nodes_in(*values) if node.varies_per_run or node.kind is not Kind.TENSOR]
        if nodes and not (self.visit.is_outsiders and all(map(_needs_no_step, upstream(nodes)))):
            self.block("TFM301", f"a graph value goes into {where}, where it cannot be followed", at)

    def either(self, branches: Sequence[Callable[[], Value | None]]) -> Value:
        """Follows each branch from the same start, and goes on from where any may have ended."""
        if len(branches) == 1:
            return join([branches[0]()])
        mark, paths, results = self.heap.mark(), [], []
        for branch in branches:
            try:
                results.append(branch())
                paths.append(self.heap.rewind(mark))
            except DeadEnd:
                self.heap.rewind(mark)
        if not paths:
            raise DeadEnd
        self.heap.merge(paths)
        return join(results)

    def leave(self, exits: Exits) -> DeadEnd:
        exits.paths.append(self.heap.changes(exits.mark))
        return DeadEnd()

    def gather(self, exits: Exits, body: Callable[[], object]) -> None:
        """Runs the body, and goes on from its end or any of its early exits."""
        try:
            body()
            if not exits.paths:
                return
            self.leave(exits)
        except DeadEnd:
            if not exits.paths:
                raise
        self.heap.rewind(exits.mark)
        self.heap.merge(exits.paths)

    def repeat(self, body: Callable[[], object]) -> None:
        """Goes on from the state after any number of turns, taking it that a loop turns at least once."""
        before = self.heap.mark()
        last: Changes = {}
        self.loop_depth += 1
        try:
            for count in range(_LOOP_PASSES):
                mark, events = self.heap.mark(), len(self.trace.events)
                try:
                    body()
                except DeadEnd:
                    self.heap.rewind(mark)
                    break
                last, moving = self.heap.changes(before), self.heap.changes(mark)
                fresh = count == 0 and (len(self.trace.events) > events or any(map(_holds_node, last.values())))
                if not self.heap.merge([self.heap.rewind(mark), {}]) and not fresh:
                    break
            else:
                self._widen(moving)
        finally:
            self.loop_depth -= 1
        # A feed or fetch that every turn sets is certain after the loop, as is a result in place of its tensor.
        for cell, state in last.items():
            if state and (isinstance(state.content, Entries) or _holds_result(state)):
                self.heap.set(cell, state)

    def _widen(self, moving: Changes) -> None:
        """Plain data that a loop cuts up and nests again takes ever new forms, none of which matters to a graph."""
        for cell in moving:
            if not (state := cell.state):
                continue
            held = [state.content] if isinstance(state.content, Value) else members(state.content)
            if not all(isinstance(part, Const | Host | Container) for value in held for part in flatten(value)):
                self.block("TFM309", "the values in this loop do not settle", self.visit.statement)
                return
            if isinstance(state.content, Value):
                self.heap.set(cell, State(join([state.content, HOST]), state.writers, state.maybe_unset))


def _needs_no_step(node: Node) -> bool:
    """Computed for a caller outside the project, from what that caller gave. Such code stays as it is."""
    return node.kind in (Kind.TENSOR, Kind.VARIABLE, Kind.LAYER) and node.visit.is_outsiders


def _holds_node(state: State | None) -> bool:
    return bool(state and isinstance(state.content, Value) and nodes_in(state.content))


def _holds_result(state: State) -> bool:
    return isinstance(state.content, Value) and any(writer.runs for writer in state.writers)
