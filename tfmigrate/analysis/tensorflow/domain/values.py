"""The abstract values that the interpreter computes with, and the frames and visits in which they arise.

Each kind refers to the other. The values that hash by their fields are never changed. They are not `frozen`, which
takes three times as long to make one.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from tfmigrate.core.blocked import Blocked

T = TypeVar("T")


class Value:
    __slots__ = ()


@dataclass(unsafe_hash=True, slots=True)
class Const(Value):
    value: Any
    # Keeps 1, 1.0 and True apart.
    type: type


def const(value: Any) -> Const:
    return Const(value, type(value))


NONE = const(None)


@dataclass(unsafe_hash=True, slots=True)
class Host(Value):
    """A Python value that is certainly no graph value, and holds none. `roots` are the objects it may be a part of."""

    roots: frozenset[object] = field(default=frozenset(), compare=False)


@dataclass(unsafe_hash=True, slots=True)
class Unknown(Host):
    """It may be anything, even a tensor. Host code may pass it around, but no statement that moves may use it."""

    origin: str = field(default="", compare=False)


HOST = Host()
# Among a value's roots: it comes from the command line, and it is one setting rather than all of them.
NAMESPACES, SETTING = frozenset({"flags", "parsed"}), "setting"
# Among a value's roots: it is an object of a class that was not followed, whose methods may do anything.
OBJECT = "object"
# A local that has no value yet. Reading it was an error, so it adds nothing to the values of other paths.
UNSET = Host()


@dataclass(unsafe_hash=True, slots=True)
class Library(Value):
    """A module or member from outside the project, by its canonical dotted name."""

    name: str


@dataclass(unsafe_hash=True, slots=True)
class Either(Value):
    options: tuple[Value, ...]


@dataclass(unsafe_hash=True, slots=True)
class State:
    """What a cell holds on the path being followed, and the statements that may have put it there."""

    content: Any
    writers: frozenset[Visit]
    maybe_unset: bool = False


@dataclass(eq=False, slots=True)
class Cell:
    """A variable, an attribute, or the contents of a container."""

    owner: Any
    name: str
    state: State | None = None
    writes: list[tuple[int, Visit, Any]] = field(default_factory=list)


class Cells(dict[str, Cell]):
    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __missing__(self, name: str) -> Cell:
        cell = self[name] = Cell(self.owner, name)
        return cell

    def bound(self, name: str) -> Cell | None:
        cell = self.get(name)
        return cell if cell and cell.state else None


@dataclass(eq=False, slots=True)
class Module(Value):
    """A module of the project. A folder without `__init__.py` has no frame."""

    name: str
    path: str
    frame: Frame | None = None


@dataclass(eq=False, slots=True)
class Function(Value):
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    closure: Frame
    defaults: dict[str, Value] = field(default_factory=dict)
    # "static", "class", "property", "context", "gradient" or "".
    flavour: str = ""
    owner: Class | None = None
    # A decorator of which nothing is known.
    wrapped_by: str = ""


@dataclass(unsafe_hash=True, slots=True)
class Bound(Value):
    """A callable with leading arguments: a bound method or a `functools.partial`."""

    function: Value
    args: tuple[Value, ...]
    kwargs: tuple[tuple[str, Value], ...] = ()


@dataclass(unsafe_hash=True, slots=True)
class Method(Value):
    """A method of a container, a graph value or a library object."""

    receiver: Value
    name: str


@dataclass(eq=False, slots=True)
class Class(Value):
    node: ast.ClassDef
    frame: Frame
    bases: list[Value]
    _lineage: list[Class] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        inherited = [c for base in self.bases if isinstance(base, Class) for c in base.lineage()]
        self._lineage = [self, *reversed(dict.fromkeys(reversed(inherited)))]

    def lineage(self) -> list[Class]:
        return self._lineage

    def unfollowed_hook(self) -> str:
        """Code of the class that Python calls by itself, at moments that the interpreter does not see."""
        return next(filter(None, (_unfollowed_hook(cls.node) for cls in self.lineage())), "")

    def library_bases(self) -> list[str]:
        names = (getattr(b, "name", "?") for c in self.lineage() for b in c.bases if not isinstance(b, Class))
        return [name for name in names if name != "builtins.object"]


_FOLLOWED_HOOKS = re.compile(
    r"__(init|call|getitem|iter|len|repr|str|slots|metaclass|[ri]?(add|sub|mul|matmul|truediv|div|floordiv|pow|and|or))__"
)


@cache
def _unfollowed_hook(cls: ast.ClassDef) -> str:
    functions = [node for node in cls.body if isinstance(node, ast.FunctionDef)]
    names = [ast.unparse(target) for node in cls.body if isinstance(node, ast.Assign) for target in node.targets]
    names += [function.name for function in functions]
    hooks = [name for name in names if re.fullmatch(r"__\w+__", name) and not _FOLLOWED_HOOKS.fullmatch(name)]
    hooks += [ast.unparse(one) for f in functions for one in f.decorator_list if getattr(one, "attr", "") == "setter"]
    hooks += ["metaclass" for keyword in cls.keywords if not ast.unparse(keyword.value).endswith("ABCMeta")]
    return hooks[0] if hooks else ""


class Instance(Value):
    """An object of a project class, or a plain namespace."""

    def __init__(self, cls: Class | None, made_by: Visit) -> None:
        self.cls, self.made_by = cls, made_by
        self.cells = Cells(self)


@dataclass(unsafe_hash=True, slots=True)
class Super(Value):
    after: Class
    receiver: Value


@dataclass(unsafe_hash=True, slots=True)
class RecordType(Value):
    """The class that `namedtuple` returns."""

    fields: tuple[str, ...]


@dataclass(unsafe_hash=True, slots=True)
class Items:
    """Known leading items, then any number of `rest`."""

    known: tuple[Value, ...] = ()
    rest: Value | None = None


@dataclass(unsafe_hash=True, slots=True)
class Entries:
    """Known keys, some of them only `maybe` present, and any number of others."""

    known: tuple[tuple[Value, Value], ...] = ()
    maybe: frozenset[Value] = frozenset()
    rest: tuple[Value, Value] | None = None


class Container(Value):
    def __init__(self, content: Items | Entries, made_by: Visit, fields: tuple[str, ...] = ()) -> None:
        self.made_by, self.fields = made_by, fields
        # It can be gone through only once.
        self.is_iterator = False
        self.cell = Cell(self, "", State(content, frozenset()))

    @property
    def content(self) -> Items | Entries:
        assert self.cell.state
        content: Items | Entries = self.cell.state.content
        return content


# The values that have others in them.
HOLDERS = frozenset({Either, Container, Bound})


class Kind(Enum):
    INPUT = auto()
    VARIABLE = auto()
    # A cell or layer object, which creates its variables when it is first applied.
    LAYER = auto()
    TENSOR = auto()
    EFFECT = auto()
    INITIALIZER = auto()
    OPTIMIZER = auto()
    # SciPy's optimizer.
    MINIMIZER = auto()
    AVERAGER = auto()
    SESSION = auto()
    GRAPH = auto()
    CONFIG = auto()
    SAVER = auto()
    # A Supervisor or a monitored Session, whose bookkeeping stays.
    LOOP = auto()
    SCOPE = auto()


@dataclass
class Arguments:
    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    # From `*` and `**` of unknown contents.
    unknown: list[Value] = field(default_factory=list)

    def get(self, index: int | None, name: str) -> Value | None:
        if index is not None and index < len(self.positional):
            return self.positional[index]
        return self.keywords.get(name)

    def all(self) -> list[Value]:
        return [*self.positional, *self.keywords.values(), *self.unknown]


@dataclass
class GraphState:
    by_name: dict[str, Node] = field(default_factory=dict)
    variables: dict[Node, None] = field(default_factory=dict)
    collections: dict[str, dict[Node, None]] = field(default_factory=dict)
    # How often each op name and each variable scope has been used.
    op_names: Counter[str] = field(default_factory=Counter)
    scope_names: Counter[str] = field(default_factory=Counter)
    named_ops: set[str] = field(default_factory=set)
    root_reuses: bool = False
    # A template puts a scope of its own round a function. None stands for a callable that is not known.
    templates: set[ast.AST | None] = field(default_factory=set)
    # The weights of the cells and layer objects under each scope, by where those were made and first applied.
    layers: dict[str, dict[object, Node]] = field(default_factory=dict)
    # The training ops so far, whose optimizers have state that a Saver takes in.
    updates: dict[Node, None] = field(default_factory=dict)


class Facts:
    """What is known of a node beyond its inputs. Each group is for one kind, and others keep the defaults."""

    # A placeholder.
    dtype: Value | None = None
    ranked: bool = False

    # A variable, or all those of a layer. `name` is TensorFlow 1's, and a counter gave it if it is `numbered`.
    name: str = ""
    trainable: bool | None = None
    local: bool = False
    numbered: bool = False
    by_name_scope: bool = False
    numbered_after_an_op: bool = False
    regularized: bool = False
    layer: Node | None = None
    # It stands for the place of an iterator, reader or queue, which starts from these.
    position: bool = False
    sources: Sequence[Node] = ()

    # A layer object or an averager, with the variables that its first use made.
    weights: Node | None = None
    callbacks: Sequence[Value] = ()
    # A later turn of a loop makes another in the same graph.
    is_made_again: bool = False

    # A tensor. It is a `flat` list of them, `draws` random numbers, or `consumes` a batch.
    flat: bool = False
    draws: bool = False
    consumes: bool = False
    updates_in_place: bool = False
    in_batches: bool = False

    # An effect. It is `deferred` if its call only describes it, and `joins` others that it waits for.
    changes: Sequence[Node] | None = None
    deferred: bool = False
    joins: bool = False
    valueless: bool = False

    # A training op or its gradients. `variables` is also what a Saver saves.
    optimizer: Node | None = None
    loss: Sequence[Node] = ()
    variables: Sequence[Node] = ()
    # The scopes that it was made in, or a summary's tag.
    scope: str = ""
    name_scope: str = ""

    # An optimizer, with the training ops that it has made. `arguments` is also for a scope.
    arguments: Arguments = Arguments()
    applications: Sequence[Node] = ()

    # A Saver. It takes in the optimizers' state for these training ops.
    listed: bool = False
    updates: Sequence[Node] = ()

    # A scope.
    variable_prefix: str = ""
    name_prefix: str = ""
    reuse: bool = False
    has_defaults: bool = False
    regularizes: bool = False
    makes_default: Node | None = None
    loop_depth: int = 0

    # A graph, a Session or a supervised loop.
    state: GraphState
    graph: Node | None = None
    saver: Node | None = None
    logs: bool = False


@dataclass(eq=False, slots=True)
class Node(Value):
    """A value that TensorFlow 1 made. One node stands for all that one expression makes in one calling context."""

    kind: Kind
    op: str
    expr: ast.AST
    visit: Visit
    graph: Node | None
    inputs: dict[Node, None] = field(default_factory=dict)
    # It depends on an input, on state or on a random op.
    varies_per_run: bool = False
    # Made more than once by one pass over the code that holds it, in a loop or a comprehension.
    many: bool = False
    # May be a list or tuple of tensors, or a sparse one.
    nested: bool = False
    facts: Facts = field(default_factory=Facts)

    def upstream(self) -> dict[Node, None]:
        """This node and all that running it runs."""
        return upstream([self])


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
    # The cells that were looked in first, and would be found if they were set.
    passed_over: tuple[Cell, ...] = ()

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
    # It is fed tensors, and gives tensors, while a SavedModel is traced.
    is_served: bool = False

    @property
    def fetched(self) -> list[Node]:
        return [*self.certain, *self.maybe]


@dataclass(frozen=True, eq=False)
class Action(Generic[T]):
    """A kind of event, whose `detail` is a T. They are listed in `actions`."""

    name: str


@dataclass(eq=False, slots=True)
class Event(Generic[T]):
    """Something done to a graph or its state."""

    action: Action[T]
    expr: ast.AST
    visit: Visit
    time: int
    nodes: list[Node]
    detail: T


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
        self.events: list[Event[Any]] = []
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

    def loops(self) -> list[Visit]:
        """The `for` and `while` statements among its ancestors, innermost first."""
        return [outer for outer in self.ancestors() if isinstance(outer.statement, ast.For | ast.While)]

    @property
    def is_choice(self) -> bool:
        """An `if` that may go either way."""
        return len(self.taken) > 1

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

    def blocked(self, code: str, cause: str, at: ast.AST | None = None, advice: str = "") -> Blocked:
        return Blocked(self.frame.path, getattr(at, "lineno", self.statement.lineno), code, cause, advice)


@dataclass(eq=False)
class Trace:
    """All that one entry point does."""

    entry: str
    modules: dict[str, Frame] = field(default_factory=dict)
    import_names: dict[str, str] = field(default_factory=dict)
    visits: list[Visit] = field(default_factory=list)
    events: list[Event[Any]] = field(default_factory=list)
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


def upstream(nodes: Iterable[Node], stop: Iterable[Node] = ()) -> dict[Node, None]:
    """The nodes, and all that running them runs."""
    found: dict[Node, None] = {}
    stops, pending = set(stop), list(nodes)
    while pending:
        if (node := pending.pop()) not in found:
            found[node] = None
            if node not in stops and node.kind is not Kind.VARIABLE:
                pending += node.inputs
    return found


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Either else (value,)


def members(content: Items | Entries) -> tuple[Value, ...]:
    """Every item, key and value."""
    if isinstance(content, Items):
        return (*content.known, content.rest) if content.rest else content.known
    return tuple(value for pair in (*content.known, content.rest or ()) for value in pair)


def flatten(value: Value) -> list[Value]:
    """The value's options and all that they contain, containers included. Objects are not entered."""
    if type(value) not in HOLDERS:
        return [value]
    found: dict[Value, None] = {}
    pending: list[Value] = [value]
    while pending:
        item = pending.pop()
        if type(item) not in HOLDERS:
            found[item] = None
        elif type(item) is Either:
            pending += reversed(item.options)
        elif item not in found:
            found[item] = None
            if type(item) is Container:
                pending += reversed(members(item.content))
            elif type(item) is Bound:
                pending += [*item.args, *(bound for _, bound in item.kwargs)]
    return list(found)


def nodes_in(*values: Value) -> list[Node]:
    found: list[Node] = []
    for value in values:
        if type(value) is Node:
            found.append(value)
        elif type(value) in HOLDERS:
            found += [item for item in flatten(value) if type(item) is Node]
    return found


def library_bases_of(value: Value | None) -> list[str]:
    """Empty for anything but an object of a project's class."""
    return value.cls.library_bases() if isinstance(value, Instance) and value.cls else []


def known(value: Value | None, default: Any = None) -> Any:
    """The Python value of a constant."""
    return value.value if isinstance(value, Const) else default
