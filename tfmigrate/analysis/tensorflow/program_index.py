"""The traces of a program's entry points, indexed by syntax."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar, overload

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    Action,
    Cell,
    Event,
    Frame,
    Kind,
    Library,
    Node,
    Read,
    Run,
    Trace,
    Value,
    Visit,
    Write,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.models.tf_state import may_match
from tfmigrate.analysis.tensorflow.modules import Modules

T = TypeVar("T")

COMPUTED = (Kind.TENSOR, Kind.EFFECT)
# They exist only to run a graph, and have no counterpart in TensorFlow 2.
VANISHING = (Kind.SESSION, Kind.CONFIG, Kind.INITIALIZER, Kind.GRAPH)


class ProgramIndex:
    def __init__(self, modules: Modules, traces: list[Trace]) -> None:
        self.modules, self.traces = modules, traces
        self.visits = [visit for trace in traces for visit in trace.visits]
        self.nodes = [node for visit in self.visits for node in visit.made]
        self.runs = [run for visit in self.visits for run in visit.runs.values()]
        self.visits_of: dict[ast.AST, list[Visit]] = defaultdict(list)
        self.made_at: dict[ast.AST, list[Node]] = defaultdict(list)
        self.sites: dict[ast.Call, list[Run]] = defaultdict(list)
        self._events: dict[Action[Any], list[Event[Any]]] = defaultdict(list)
        self._options: dict[ast.AST, dict[Value, None]] = {}
        for visit in self.visits:
            self.visits_of[visit.statement].append(visit)
        for node in self.nodes:
            self.made_at[node.expr].append(node)
        for run in self.runs:
            self.sites[run.call].append(run)
        for event in (event for trace in traces for event in trace.events):
            self._events[event.action].append(event)
        self.member_keys = self._feed_wholes()
        self.differentiated = self._mark_differentiated()
        self.defaulted = self._mark_defaulted()

    @overload
    def events(self, action: Action[T], /) -> list[Event[T]]: ...

    @overload
    def events(self, first: Action[Any], second: Action[Any], /, *more: Action[Any]) -> list[Event[object]]: ...

    def events(self, *kinds: Action[Any]) -> list[Event[Any]]:
        return [event for action in kinds for event in self._events[action]]

    def of_kind(self, *kinds: Kind) -> list[Node]:
        return [node for node in self.nodes if node.kind in kinds]

    @cached_property
    def reads(self) -> list[Read]:
        return [read for found in self.reads_of.values() for read in found]

    @cached_property
    def reads_from(self) -> dict[Cell, list[Read]]:
        found: dict[Cell, list[Read]] = defaultdict(list)
        for read in self.reads:
            found[read.cell].append(read)
        return found

    @cached_property
    def seeds_python(self) -> bool:
        """Whether the program relies on the stream of `random`, from which Keras 3 takes its own seeds."""
        return any(reason == "random.seed" for visit in self.visits for _, reason in visit.impure)

    @cached_property
    def passed_over(self) -> set[Cell]:
        """The attributes of objects for which that of their class has been read."""
        return {cell for read in self.reads for cell in read.passed_over}

    @cached_property
    def _readers(self) -> dict[Visit, list[Read]]:
        found: dict[Visit, list[Read]] = defaultdict(list)
        for read in self.reads:
            for writer in read.writers:
                found[writer].append(read)
        return found

    def reads_after(self, writers: Iterable[Visit]) -> list[Read]:
        """The reads that may find what one of these wrote."""
        return list(dict.fromkeys(read for writer in writers for read in self._readers[writer]))

    @cached_property
    def node_order(self) -> dict[Node, int]:
        return {node: index for index, node in enumerate(self.nodes)}

    @cached_property
    def reads_of(self) -> dict[ast.AST, list[Read]]:
        found: dict[ast.AST, list[Read]] = defaultdict(list)
        for read in (read for visit in self.visits for read in visit.reads):
            found[read.expr].append(read)
        return found

    @cached_property
    def writes(self) -> list[Write]:
        return [write for visit in self.visits for write in visit.writes]

    @cached_property
    def frames_of(self) -> dict[ast.AST, list[Frame]]:
        found: dict[ast.AST, list[Frame]] = defaultdict(list)
        for frame in dict.fromkeys(visit.frame for visit in self.visits):
            found[frame.scope].append(frame)
        return found

    @cached_property
    def _values(self) -> dict[ast.AST, list[Value]]:
        found: dict[ast.AST, list[Value]] = defaultdict(list)
        for visit in self.visits:
            for expr, value in visit.values.items():
                found[expr].append(value)
        return found

    def _options_at(self, expr: ast.AST) -> dict[Value, None]:
        if expr not in self._options:
            self._options[expr] = {option: None for value in self._values.get(expr, ()) for option in options(value)}
        return self._options[expr]

    def values(self, expr: ast.AST | None, visits: Iterable[Visit] = ()) -> list[Value]:
        """All that the expression may be: in those of the visits that evaluate it, or else in any context."""
        own = (option for visit in visits if expr in visit.values for option in options(visit.values[expr]))
        return list(dict.fromkeys(own) or self._options_at(expr)) if expr else []

    def nodes_at(self, expr: ast.AST | None) -> list[Node]:
        return nodes_in(*self.values(expr))

    def is_only(self, expr: ast.AST | None, *kinds: Kind) -> bool:
        values = self.values(expr)
        return bool(values) and all(isinstance(value, Node) and value.kind in kinds for value in values)

    def callee(self, call: ast.AST) -> str:
        """The TensorFlow 1 name that a call calls, without "tensorflow.", or ""."""
        values = self.values(call.func) if isinstance(call, ast.Call) else []
        name = values[0].name if len(values) == 1 and isinstance(values[0], Library) else ""
        return name.removeprefix("tensorflow.") if name.startswith("tensorflow.") else ""

    def callback_around(self, visit: Visit, ops: tuple[str, ...]) -> Frame | None:
        """The innermost frame that one of these ops called, such as a branch or a loop's body."""
        frames = (outer.frame for outer in visit.ancestors())
        return next((frame for frame in frames if frame.call and self.callee(frame.call) in ops), None)

    def _mark_differentiated(self) -> set[Node]:
        """What lies between a constant and a gradient with respect to it has to be in the gradient's trace."""
        fed = {node for run in self.runs for node in run.feed.nodes}
        found = set()
        for event in self.events(actions.DIFFERENTIATE):
            constants = {node for node in event.nodes if not node.varies_per_run and node not in fed}
            behind = [node for node in event.detail.upstream() if not node.varies_per_run] if constants else []
            found |= {node for node in behind if not constants.isdisjoint(upstream(node.inputs))}
            found |= constants if event.detail.op == "hessians" else set()
        for node in found:
            node.varies_per_run = True
        return found

    def _feed_wholes(self) -> dict[Node, Node]:
        """To feed members of a constant structure, such as `c` and `h` of a zero state, is to feed the structure.

        Gives the members that only serve as keys, each with its structure.
        """
        keys: dict[Node, Node] = {}
        for run in self.runs:
            for key in (key for key in run.feed.nodes if key.op == "part" and not key.varies_per_run):
                chain = upstream([key], (node for node in key.upstream() if node.op != "part"))
                whole, *others = (node for node in chain if node.op != "part")
                if not others and whole.op == "zero_state":
                    keys.update({node: whole for node in chain if node is not whole})
        computing = (source for node in self.nodes if node not in keys for source in node.inputs) if keys else ()
        if not keys.keys().isdisjoint([*computing, *(node for run in self.runs for node in run.fetched)]):
            return {}
        for feed in (run.feed for run in self.runs):
            feed.maybe |= {keys[key]: HOST for key in feed.nodes if key in keys}
            feed.certain, feed.maybe = (
                {k: v for k, v in d.items() if k not in keys} for d in (feed.certain, feed.maybe)
            )
        return keys

    def _mark_defaulted(self) -> set[Node]:
        """Constant tensors that are fed, such as a zero state, are inputs with a default."""
        fed = {node for run in self.runs for node in run.feed.nodes}
        fed = {node for node in fed if node.op != "part"}
        optional = {node for node in self.nodes if node.op == "placeholder_with_default"}
        found = {
            n for n in fed | optional if n.kind is Kind.TENSOR and not any(other.varies_per_run for other in n.inputs)
        }
        found = {node for node in found if node in optional or not node.varies_per_run}
        found |= {
            twin for node in found for twin in self.made_at[node.expr] if twin.op == node.op and not twin.varies_per_run
        }
        found |= {
            twin for node in found - optional for twin in self._on_other_branches(node) if not twin.varies_per_run
        }
        for node in found:
            node.kind, node.varies_per_run = Kind.INPUT, True
        changed = bool(found or self.differentiated)
        while changed:
            changed = False
            for node in self.nodes:
                if (
                    node.kind in COMPUTED
                    and not node.varies_per_run
                    and node not in self.member_keys
                    and any(other.varies_per_run for other in node.inputs)
                ):
                    node.varies_per_run = changed = True
        return found

    def _on_other_branches(self, node: Node) -> Iterator[Node]:
        """What the same op makes for the same name, elsewhere in the function."""
        names = {write.cell.name for write in node.visit.writes if write.value is node}
        for other in self.nodes:
            if other.op == node.op and other.visit.frame.scope is node.visit.frame.scope and names:
                apart = other.visit.frame is not node.visit.frame or other.visit.excludes(node.visit)
                if apart and any(write.value is other and write.cell.name in names for write in other.visit.writes):
                    yield other

    @cached_property
    def fetched(self) -> dict[Node, None]:
        return upstream(node for run in self.runs for node in run.fetched)

    @cached_property
    def deferred(self) -> set[Node]:
        """What only a step may compute. That which merely gives a variable its start is computed at once."""
        starts = upstream(node for variable in self.of_kind(Kind.VARIABLE) for node in variable.inputs)
        eager = {n for n in starts if n not in self.fetched and all(m.kind is not Kind.INPUT for m in n.upstream())}
        varying = (node for node in self.nodes if node.varies_per_run and node.kind in (*COMPUTED, Kind.LAYER))
        return {node for node in varying if node not in eager}

    @cached_property
    def lists_optimizer_state(self) -> set[Node]:
        """The training ops whose optimizer's state is in a list of all variables that the program goes on to use."""
        taken = (argument(n.expr, 0, "var_list") for n in self.of_kind(Kind.SAVER) if isinstance(n.expr, ast.Call))
        whole = {call for call in taken if isinstance(call, ast.Call) and not call.args and not call.keywords}
        listings = [e for e in self.events(actions.SELECT) if e.detail.key == "variables" and e.expr not in whole]
        return {
            event.nodes[0]
            for event in self.events(actions.OPTIMIZE)
            if keeps_state(event.nodes[0].facts.optimizer)
            and any(
                e.visit.trace is event.visit.trace and e.time > event.time and _may_list(e, event.nodes[0])
                for e in listings
            )
        }

    def has_side_effect(self, expr: ast.AST, visit: Visit) -> bool:
        inside = set(ast.walk(expr))
        called = (top for frame in visit.callees if frame.call in inside for top in frame.body)
        return any(at in inside for at, _ in visit.impure) or any(True for top in called for _ in below(top, "impure"))

    def holds_deferred(self, content: Any) -> bool:
        return isinstance(content, Value) and any(node in self.deferred for node in nodes_in(content))


def below(visit: Visit, field: str) -> Iterator[Any]:
    """The reads, writes, events or the like of a visit and of all that ran within it."""
    return (item for inner in visit.subtree for item in getattr(inner, field))


def argument(call: ast.Call, index: int | None, name: str) -> ast.expr | None:
    if index is not None and index < len(call.args):
        return call.args[index]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def keeps_state(optimizer: Node | None) -> bool:
    return optimizer is not None and "GradientDescent" not in optimizer.op


def _may_list(listing: Event[Any], update: Node) -> bool:
    """State is named after the optimizer's scope, and then after its variable."""
    scopes = update.facts.scope, update.facts.name_scope
    names = [scopes[1] + "beta", *(scopes[0] + variable.facts.name for variable in update.facts.variables)]
    return update in listing.detail.updates and any(may_match(name, listing.detail.prefix) for name in names)
