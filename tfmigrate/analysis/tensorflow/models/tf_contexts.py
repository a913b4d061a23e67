"""Scopes, default graphs and default sessions, and the names that TensorFlow 1 derives from them."""

import ast
import contextlib
import re
from collections import Counter
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Arguments,
    Const,
    GraphState,
    Kind,
    Node,
    known,
    nodes_in,
)

# Stands for a part of a name that is only known at run time.
UNKNOWN = "\0"
_LIKELY_TAGS = frozenset({"mean", "max", "min", "sum", "norm", "global_norm", "softmax", "relu", "sigmoid", "tanh"})
_PLAIN_SCOPE_ARGUMENTS = frozenset({"name_or_scope", "default_name", "values", "reuse", "auxiliary_name_scope"})


def new_graph(m: Machine, expr: ast.AST) -> Node:
    graph = m.node(Kind.GRAPH, "Graph", expr)
    graph.facts.state = GraphState()
    return graph


def state(m: Machine) -> GraphState:
    return m.graph.facts.state


def _scopes(m: Machine) -> list[Node]:
    """The open contexts of the default graph, innermost first."""
    return [context for context in reversed(m.contexts) if context.graph is m.graph]


def variable_prefix(m: Machine) -> str:
    return next(filter(None, (scope.facts.variable_prefix for scope in _scopes(m))), "")


def name_prefix(m: Machine) -> str:
    return next(filter(None, (scope.facts.name_prefix for scope in _scopes(m))), "")


def reusing(m: Machine) -> bool:
    """Whether an existing variable may be handed out here."""
    return state(m).root_reuses or any(c.facts.reuse for c in m.contexts if c.graph is m.graph)


def may_be_true(value: object) -> bool:
    return value is not None and not (isinstance(value, Const) and not value.value)


def text(value: object) -> str:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else UNKNOWN


def tag_of(name: str) -> str:
    """A summary's name, as it was cleaned."""
    return re.sub(rf"[^-/\w.{UNKNOWN}]", "_", name).lstrip("/")


def _numbered(used: Counter[str], name: str, in_loop: bool) -> str:
    """`name`, then `name_1` and so on. Once a loop has used a name, the count is unknown."""
    count = used[name]
    used[name] = -1 if in_loop or count < 0 else count + 1
    return name + (UNKNOWN if used[name] < 0 else f"_{count}" if count else "")


class Counts:
    """Each side of an `if` numbers names on its own. Where they end up differing, the count is unknown."""

    def __init__(self, m: Machine) -> None:
        self.counters = state(m).op_names, state(m).scope_names
        self.start = [dict(counter) for counter in self.counters]
        self.ends: list[list[dict[str, int]]] = []

    @contextlib.contextmanager
    def branch(self, ends: bool) -> Iterator[None]:
        """A branch that `ends` the program does not count."""
        try:
            yield
        finally:
            self.ends += [] if ends else [[dict(counter) for counter in self.counters]]
            self._set(self.start)

    def __enter__(self) -> "Counts":
        return self

    def __exit__(self, *_: object) -> None:
        sides = zip(*self.ends or [self.start], strict=True)
        self._set([_agreed(*side) for side in sides])

    def _set(self, counts: list[dict[str, int]]) -> None:
        for counter, wanted in zip(self.counters, counts, strict=True):
            if counter != wanted:
                counter.clear()
                dict.update(counter, wanted)


def _agreed(first: dict[str, int], *others: dict[str, int]) -> dict[str, int]:
    differing = (pair for other in others if other != first for pair in first.items() ^ other.items())
    return first | {name: -1 for name, count in differing if count}


def unique_op_name(m: Machine, name: str) -> str:
    """Case does not tell names apart."""
    whole = name_prefix(m) + name
    return whole + _numbered(state(m).op_names, whole.lower(), m.loop_depth > 0)[len(whole.lower()) :]


def take_op_name(m: Machine, op: str, args: Arguments) -> None:
    """An op's name numbers a later variable or summary of that name. Only these default names are likely ones."""
    given = args.keywords.get("name", NONE)
    short = op.rpartition(".")[2].removeprefix("reduce_")
    name = short if given == NONE and short in _LIKELY_TAGS else text(given)
    if name != UNKNOWN:
        unique_op_name(m, name)
        state(m).named_ops.add((name_prefix(m) + name).lower())


def numbered_scope(m: Machine, name: str) -> str:
    """The count starts again each time that the scope round it is entered, so loops further out do not matter."""
    outer = next((scope.facts.loop_depth for scope in _scopes(m) if scope.facts.variable_prefix), 0)
    return _numbered(state(m).scope_names, name, m.loop_depth > outer)


def open_variable_scope(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    scope = m.node(Kind.SCOPE, "variable_scope", expr)
    given = args.get(0, "name_or_scope") or NONE
    if isinstance(given, Node) and given.facts.variable_prefix:
        prefix, reuse = given.facts.variable_prefix, given.facts.reuse
    elif given == NONE:
        name = numbered_scope(m, variable_prefix(m) + text(args.get(1, "default_name")))
        prefix, reuse = name + "/", False
        scope.facts.numbered = True
    else:
        prefix, reuse = variable_prefix(m) + text(given) + "/", False
    scope.facts.variable_prefix, scope.facts.loop_depth = prefix, m.loop_depth
    scope.facts.name_prefix = unique_op_name(m, prefix.rstrip("/").rpartition("/")[2]) + "/"
    scope.facts.reuse = reuse or may_be_true(args.get(8, "reuse"))
    if args.keywords.keys() - _PLAIN_SCOPE_ARGUMENTS or len(args.positional) > 3 or args.unknown:
        m.event(actions.NEEDS_STORE, expr)
        scope.facts.has_defaults = True
        scope.facts.regularizes = "regularizer" in args.keywords
    return scope


def current_variable_scope(m: Machine, expr: ast.AST) -> Node:
    found = next((scope for scope in _scopes(m) if scope.facts.variable_prefix), None)
    return found or m.node(Kind.SCOPE, "root_scope", expr)


def start_reusing(m: Machine, scope: Node) -> None:
    scope.facts.reuse = True
    state(m).root_reuses |= scope.op == "root_scope"


def open_name_scope(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    scope = m.node(Kind.SCOPE, "name_scope", expr)
    given = args.get(0, "name")
    name = text(args.get(1, "default_name") if known(given, "") is None else given)
    scope.facts.name_prefix = name if name.endswith("/") else unique_op_name(m, name) + "/"
    return scope


def open_other(m: Machine, op: str, args: Arguments, expr: ast.AST) -> Node:
    scope = m.node(Kind.SCOPE, op, expr, nodes_in(*args.all()))
    scope.facts.arguments = args
    return scope


def enter(m: Machine, manager: Node) -> Node:
    target = manager.facts.makes_default or manager
    m.contexts.append(target)
    if target.kind is Kind.GRAPH:
        m.graph = target
    elif target.kind is Kind.SESSION and manager is target:
        m.graph = target.facts.graph or m.graph
    return target


def leave(m: Machine, depth: int, graph: Node) -> None:
    while len(m.contexts) > depth:
        context = m.contexts.pop()
        if context.kind in (Kind.GRAPH, Kind.SESSION):
            m.graph = graph
        # Leaving a scope lets the default names inside it start again, which is how reuse finds them.
        if prefix := context.facts.variable_prefix:
            used = state(m).scope_names
            for name in [name for name in used if name.startswith(prefix)]:
                del used[name]
