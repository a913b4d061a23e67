"""The abstract values that the interpreter computes with.

Those that hash by their fields are never changed. They are not `frozen`, which takes three times as long to make one.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfmigrate.analysis.tensorflow.domain.trace import Frame, Visit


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
    """An ordinary Python value of which nothing is known, but which objects it may be a part of."""

    roots: frozenset[object] = field(default=frozenset(), compare=False)


HOST = Host()
# Among a value's roots: it comes from the command line, and it is one setting rather than all of them.
NAMESPACES, SETTING = frozenset({"flags", "parsed"}), "setting"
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

    def library_bases(self) -> list[str]:
        names = (getattr(b, "name", "?") for c in self.lineage() for b in c.bases if not isinstance(b, Class))
        return [name for name in names if name != "builtins.object"]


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
    AVERAGER = auto()
    SESSION = auto()
    GRAPH = auto()
    CONFIG = auto()
    SAVER = auto()
    # A Supervisor or a monitored Session, whose bookkeeping stays.
    LOOP = auto()
    SCOPE = auto()


@dataclass(eq=False, slots=True)
class Node(Value):
    """A value that TensorFlow 1 made. One node stands for all that one expression makes in one calling context."""

    kind: Kind
    op: str
    expr: ast.AST
    visit: Visit
    graph: Node | None
    inputs: dict[Node, None] = field(default_factory=dict)
    # Differs from run to run: it depends on an input, on state or on a random op.
    live: bool = False
    # Made more than once by one pass over the code that holds it, in a loop or a comprehension.
    many: bool = False
    # May be a list or tuple of tensors, or a sparse one.
    nested: bool = False
    facts: dict[str, Any] = field(default_factory=dict)

    def upstream(self) -> dict[Node, None]:
        """This node and all that running it runs."""
        return upstream([self])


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


def join(values: Iterable[Value | None]) -> Value:
    """A value that may be any of these."""
    distinct: dict[Value, None] = {}
    roots: frozenset[object] | None = None
    for value in values:
        if value is None or value is UNSET:
            continue
        for option in value.options if type(value) is Either else (value,):
            if type(option) is Host:
                roots = option.roots if roots is None else roots | option.roots
            else:
                distinct[option] = None
    if not distinct:
        return HOST if roots is None else Host(roots)
    if len(distinct) == 1 and roots is None:
        return next(iter(distinct))
    constants = [v for v in distinct if isinstance(v, Const) and v != NONE]
    if len(constants) > 1 or (constants and roots is not None):
        distinct = {v: None for v in distinct if v not in constants}
        roots = roots or frozenset()
    merged = [*distinct, *([] if roots is None else [Host(roots)])]
    return Either(tuple(merged)) if len(merged) > 1 else merged[0]


def join_two(first: Value, second: Value) -> Value:
    """`join`, with a short way for the commonest pairs: most values in a loop come out as they were."""
    kind = type(first)
    if kind is type(second) and first is not UNSET and second is not UNSET:
        if type(first) is Host and type(second) is Host:
            return first if second.roots <= first.roots else Host(first.roots | second.roots)
        if kind is not Either and first == second:
            return first
    return join((first, second))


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
