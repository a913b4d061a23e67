"""Placeholders become parameters: which belong together, and what they are called."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Cell,
    Const,
    Container,
    Either,
    Entries,
    Instance,
    Kind,
    Library,
    Node,
    Read,
    Run,
    Value,
    Visit,
    Write,
    flatten,
    members,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.program_index import argument, below
from tfmigrate.transforms.editing.fresh_names import first_free, identifier, label
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.slicing.units import Units

_ONE_LIST = "Keep them in a list of their own that is used whole, or feed one placeholder and `tf.unstack` it."


@dataclass(eq=False)
class Input:
    """`name` is the parameter's, and its key in a feed dictionary."""

    name: str
    nodes: list[Node] = field(default_factory=list)
    # The assignments of its placeholder straight to a name or attribute: several, if they lie on different branches.
    writes: list[Write] = field(default_factory=list)
    # It was given no shape, but can only be a single number.
    is_scalar: bool = False
    # If a loop makes its placeholders, the list that holds them. The parameter stands for the list.
    lists: list[Value] = field(default_factory=list)

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def write(self) -> Write | None:
        return self.writes[0] if self.writes else None

    @property
    def is_placeholder(self) -> bool:
        return "placeholder" in self.node.op

    @property
    def has_default(self) -> bool:
        return not self.is_placeholder or self.node.op == "placeholder_with_default"

    @property
    def is_ranked(self) -> bool:
        return self.is_scalar or all(node.facts.ranked for node in self.nodes)

    @property
    def is_sparse(self) -> bool:
        """On some branch, at least."""
        return self.is_placeholder and any("sparse" in node.op for node in self.nodes)

    @property
    def dtype(self) -> str:
        """Such as "int32", or "" if it is not known."""
        given = self.node.facts.dtype
        text = given.name if isinstance(given, Library) else given.value if isinstance(given, Const) else ""
        return str(text).rpartition(".")[2]


class Inputs:
    def __init__(self, units: Units, files: Files) -> None:
        self.units, self.facts, self.files = units, units.facts, files
        self.of: dict[Node, Input] = {}
        self.renamed: dict[Cell, str] = {}
        loops = (node for node in self.facts.of_kind(Kind.INPUT) if node.many and not self._is_in_host_loop(node))
        self._lists: dict[Value, Node] = {self._list_of(node): node for node in loops}
        self._group()
        self._join_across_entry_points()
        self._avoid_other_meanings()
        self._tell_apart()
        for one in self.all:
            one.is_scalar = not one.lists and all(map(self._is_single_number, one.nodes))

    @property
    def all(self) -> list[Input]:
        return list(dict.fromkeys(self.of.values()))

    def _group(self) -> None:
        holders: dict[Node, tuple[str, Write | None]] = {}
        for holder in sorted(self.facts.writes, key=lambda write: write.time):
            for name, node in _named_inputs(holder.cell.name, holder.value, self._lists) if holder.target else ():
                holders.setdefault(node, (name, holder))
        groups: dict[tuple[object, str], Input] = {}
        for node in self.facts.of_kind(Kind.INPUT):
            name, write = holders.get(node, ("inputs", None))
            assigned = _arms(getattr(write.visit.statement, "value", None)) if write else []
            direct = write and node in options(write.value) and node.expr in assigned
            twin = self._on_other_branch(node, write)
            found = self.of[node] = groups.setdefault((node.expr, name), twin or Input(identifier(name)))
            found.nodes.append(node)
            found.lists += [listed for listed, member in self._lists.items() if member is node]
            if write and direct:
                found.writes += [write] * (write not in found.writes)

    def _list_of(self, node: Node) -> Container:
        """The one list that a comprehension or an `append` puts a loop's placeholders in, and nothing else."""
        file, visit = self.files[node.visit.frame.path], node.visit
        match parent := file.parents[node.expr]:
            case ast.ListComp(elt=element) if element is node.expr:
                listed, outer = visit.values.get(parent), list(file.ancestors(parent))[1:]
            case ast.Call(func=ast.Attribute(value=owner, attr="append")):
                listed, outer = visit.values.get(owner), list(file.ancestors(parent))
            case _:
                listed, outer = None, []
        if isinstance(listed, Container) and node.op in ("placeholder", "sparse_placeholder"):
            is_one = not any(hasattr(one, "generators") for one in outer) and not listed.made_by.loops()
            is_filled_here = all(writer is visit for _, writer, _ in listed.cell.writes)
            if is_one and is_filled_here and set(members(listed.content)) == {node} and not self._is_cut(node):
                return listed
        raise visit.blocked("TFM303", "placeholders are made in a loop", node.expr, _ONE_LIST)

    def _is_cut(self, node: Node) -> bool:
        """Whether the program takes some of them by their places. A step needs them all to be fed."""
        for visit in self.facts.visits:
            for expr, value in visit.values.items():
                index = getattr(expr, "slice", None)
                if isinstance(index, ast.Slice | ast.Constant | ast.UnaryOp):
                    owner = visit.values.get(getattr(expr, "value", expr))
                    if isinstance(owner, Container) and node in members(owner.content) and node in flatten(value):
                        return True
        return False

    def is_idle(self, one: Input) -> bool:
        """It is only passed along, so its spec can be passed in its place."""
        return self._used.isdisjoint(one.nodes)

    @cached_property
    def _used(self) -> set[Node]:
        seen = (node for event in self.facts.events(actions.INSPECT, actions.COLLECT) for node in event.nodes)
        found = {*self.facts.fetched, *seen, *(source for node in self.facts.nodes for source in node.inputs)}
        for visit in (visit for visit in self.facts.visits if visit.made or visit.events):
            own = {frame.call for frame in visit.callees}
            for call in (call for call in visit.values if isinstance(call, ast.Call) and call not in own):
                if self.facts.callee(call) or call in self.facts.made_at:
                    given = (*call.args, *(keyword.value for keyword in call.keywords))
                    found.update(nodes_in(*(visit.values[one] for one in given if one in visit.values)))
        return found

    def is_member(self, node: Node) -> bool:
        """Whether it is a part of an input."""
        return node in self.facts.member_keys or node in self._lists.values()

    def is_fed_by_members(self, node: Node) -> bool:
        return node in self.facts.member_keys.values() or node in self._lists.values()

    def _join_across_entry_points(self) -> None:
        """Each script may make its own placeholders for a model that they share. A step has one parameter for all."""
        for unit in self.units.moved if len(self.facts.traces) > 1 else ():
            met: dict[ast.AST, list[Input]] = defaultdict(list)
            for visit in (inner for own in unit.visits for inner in own.subtree):
                for expr, value in visit.values.items():
                    if (one := self.standing_for(options(value))) and one not in met[expr]:
                        met[expr].append(one)
            for first, *others in filter(None, met.values()):
                for other in others:
                    self._join(self.of[first.node], self.of[other.node])

    def _join(self, one: Input, other: Input) -> None:
        traces = {node.visit.trace for node in one.nodes}
        alike = (one.has_default, one.is_placeholder, not one.lists) == (
            other.has_default,
            other.is_placeholder,
            not other.lists,
        )
        if alike and one.is_sparse == other.is_sparse and traces.isdisjoint(node.visit.trace for node in other.nodes):
            one.nodes += other.nodes
            one.writes += other.writes
            one.lists += other.lists
            self.of.update(dict.fromkeys(other.nodes, one))

    def _is_in_host_loop(self, node: Node) -> bool:
        """One that builds and runs a graph at each turn."""
        loops = node.visit.loops()
        between = self.files[node.visit.frame.path].ancestors(node.expr)
        inline = any(hasattr(outer, "generators") for outer in between)
        return not inline and all(any(visit.runs for visit in loop.subtree) for loop in loops)

    def _on_other_branch(self, node: Node, write: Write | None) -> Input | None:
        for one in self.all if not self.is_member(node) else ():
            if (
                not one.lists
                and _is_alike(one.node, node)
                and (
                    any(self._are_alternatives(node, other) for other in one.nodes)
                    or write in one.writes
                    or (write and any(w.cell is write.cell and w.visit.excludes(write.visit) for w in one.writes))
                )
            ):
                return one
        return None

    def _are_alternatives(self, node: Node, other: Node) -> bool:
        """Made by functions of which only one is called, and then held by one name."""
        if (
            node.expr is other.expr
            or node.visit.frame.scope is other.visit.frame.scope
            or not node.visit.excludes(other.visit)
        ):
            return False
        return any({node, other} <= held for held in self._choices)

    @cached_property
    def _choices(self) -> set[frozenset[Value]]:
        return {frozenset(w.value.options) for w in self.facts.writes if w.cell.name and isinstance(w.value, Either)}

    def _avoid_other_meanings(self) -> None:
        """A parameter must not hide a name that moved code uses for something else."""
        others: dict[tuple[str, str], list[tuple[Cell, object]]] = defaultdict(list)
        for visit in (visit for unit in self.units.moved for visit in unit.visits):
            inside = set(ast.walk(visit.statement))
            reads = [(read.expr, read.cell, read.value) for read in below(visit, "reads")]
            writes = [(write.target, write.cell, write.value) for write in below(visit, "writes")]
            for expr, cell, value in (*reads, *writes):
                if isinstance(expr, ast.Name) and expr in inside:
                    others[visit.frame.path, cell.name].append((cell, value))
        for one in self.all:
            own = {write.cell for node in one.nodes for write in node.visit.writes if write.value is node}
            uses = others[one.node.visit.frame.path, one.name]
            is_hidden = any(cell not in own and not self._is_namesake(value, one) for cell, value in uses)
            if is_hidden or self._outlives_its_name(one, {cell for cell, _ in uses}):
                one.name = first_free([f"{one.name}_input"], {name for _, name in others})

    def _outlives_its_name(self, one: Input, cells: set[Cell]) -> bool:
        """Moved code gives the name another value, and still reads the input under another one."""
        if not any(self.units.is_moved(visit) for cell in cells for _, visit, _ in cell.writes):
            return False
        reads = (
            read for read in self.facts.reads if read.cell not in cells and not set(one.nodes).isdisjoint(read.nodes)
        )
        return any(
            not self.units.reads_moved(read) and (self.units.is_moved(read.visit) or _is_fetched(read))
            for read in reads
        )

    def _is_namesake(self, value: object, one: Input) -> bool:
        return isinstance(value, Node) and value in self.of and self.of[value].name == one.name

    def _tell_apart(self) -> None:
        for run in self.facts.runs:
            certain = [self.of[node] for node in run.feed.certain if node in self.of]
            if len(set(certain)) < len(certain):
                raise run.visit.blocked(
                    "TFM303",
                    "one run feeds two objects of the same class",
                    run.call,
                    advice="Run each object on its own.",
                )
            fed = dict.fromkeys(self.of[node] for node in run.feed.nodes if node in self.of)
            taken: set[str] = set()
            for one in fed:
                one.name = first_free([one.name], taken)
                taken.add(one.name)

    def _is_single_number(self, node: Node) -> bool:
        """Such as a dropout rate."""
        if node.op != "placeholder" or not isinstance(node.expr, ast.Call) or argument(node.expr, 1, "shape"):
            return False
        feeds = ({**run.feed.certain, **run.feed.maybe} for run in self.facts.runs)
        fed = [feed[node] for feed in feeds if node in feed]
        rates = (other for other in self.facts.nodes if node in other.inputs)
        as_rate = [self._is_rate_of(node, other) for other in rates]
        return (bool(fed) and all(isinstance(value, Const) for value in fed)) or (bool(as_rate) and all(as_rate))

    def _is_rate_of(self, node: Node, user: Node) -> bool:
        call = user.expr
        return (
            "dropout" in user.op.lower()
            and isinstance(call, ast.Call)
            and not (call.args and node in self.facts.nodes_at(call.args[0]))
            and all(node not in self.facts.nodes_at(argument(call, None, name)) for name in ("x", "inputs"))
        )

    def at(self, expr: ast.AST, visits: Iterable[Visit] = ()) -> Input | None:
        """The input that an expression always stands for, in these contexts or in all."""
        return self.standing_for(self.facts.values(expr, visits))

    def standing_for(self, values: Iterable[Value]) -> Input | None:
        nodes = (self._lists.get(v) if isinstance(v, Container) or v in self._lists.values() else v for v in values)
        found = {self.of.get(node) if isinstance(node, Node) else None for node in nodes if node != NONE}
        return found.pop() if len(found) == 1 else None

    def surely_fed(self, run: Run) -> set[Input]:
        """Also by a key that is one placeholder or another, as a setting has it."""
        keys = filter(None, run.feed_expr.keys if isinstance(run.feed_expr, ast.Dict) else ())
        chosen = (self.at(key, [run.visit]) for key in keys if NONE not in self.facts.values(key, [run.visit]))
        # A loop fills the feed for a list that the run needs, however short that is.
        listed = (node for node in run.feed.maybe if self.is_member(node) and node in upstream(run.certain))
        return {*(self.of[node] for node in (*run.feed.certain, *listed)), *filter(None, chosen)}

    def name_of(self, cell: Cell) -> str:
        return self.renamed.get(cell, cell.name)

    def rename_holders(self) -> None:
        """`x = tf.placeholder(...)` becomes `x_spec = ...`, which leaves the plain name to the parameter."""
        imported = {
            read.cell for expr, reads in self.facts.reads_of.items() for read in reads if isinstance(expr, ast.alias)
        }
        own = [write for one in self.all if one.is_placeholder for write in one.writes]
        for write in dict.fromkeys([*own, *self._read_by_methods()]):
            target, statement = write.target, write.visit.statement
            plain = isinstance(statement, ast.Assign) and isinstance(target, ast.Name | ast.Attribute)
            if not plain or len(getattr(statement, "targets", ())) > 1 or write.cell in imported:
                continue
            assert isinstance(target, ast.expr)
            name = f"{write.cell.name}_spec" + "s" * isinstance(write.value, Container)
            # Keras has an attribute of this name.
            name = "inputs_spec" if name == "input_spec" and isinstance(target, ast.Attribute) else name
            cells = {other.cell for other in self.facts.writes if other.target is target}
            self.renamed.update(dict.fromkeys(cells, name))
            self.rename(self.files[write.visit.frame.path], target, name)

    def _read_by_methods(self) -> list[Write]:
        """Attributes that are given placeholders, and that have to hold tensors while a step calls a method."""
        visits = (v for v in self.facts.visits if self.units.is_moved(v))
        called = (v for v in visits if v.frame is not getattr(self.units.owner(v), "frame", None))
        reads = (read for visit in called for read in visit.reads if isinstance(read.cell.owner, Instance))
        cells = {read.cell for read in reads if any(node in self.of for node in read.nodes)}
        given = (write for write in self.facts.writes if write.cell in cells and not self.units.is_moved(write.visit))
        return [write for write in given if any(node.op.endswith("placeholder") for node in nodes_in(write.value))]

    @staticmethod
    def rename(file: File, expr: ast.expr, name: str) -> None:
        if isinstance(expr, ast.Attribute):
            file.replace(expr, "{0}." + name, expr.value)
        else:
            file.replace(expr, name)


def _is_fetched(read: Read) -> bool:
    return any(read.expr in ast.walk(run.fetch_expr) for run in read.visit.runs.values())


def _arms(value: ast.expr | None) -> list[ast.expr | None]:
    return [*_arms(value.body), *_arms(value.orelse)] if isinstance(value, ast.IfExp) else [value]


def _is_alike(node: Node, other: Node) -> bool:
    return node.op == other.op or (node.op.endswith("placeholder") and other.op.endswith("placeholder"))


def default_of(node: Node) -> ast.expr | None:
    return argument(node.expr, 0, "input") if isinstance(node.expr, ast.Call) else None


def _named_inputs(name: str, value: object, lists: Mapping[Value, Node]) -> list[tuple[str, Node]]:
    """The inputs in a value, each with the word that is nearest to it."""
    if isinstance(value, Container) and value in lists:
        return [(name or "inputs", lists[value])]
    if isinstance(value, Node):
        return [(name or label(value.expr), value)] if value.kind is Kind.INPUT else []
    if isinstance(value, Either) and all(getattr(option, "op", "").endswith("placeholder") for option in value.options):
        return [found for option in value.options for found in _named_inputs(name, option, lists)]
    content = value.content if isinstance(value, Container) and value not in _members(value) else value
    if isinstance(content, Entries):
        keyed = ((key.value, item) for key, item in content.known if isinstance(key, Const))
        return [found for key, item in keyed for found in _named_inputs(str(key), item, lists)]
    fields = getattr(value, "fields", ())
    items = enumerate(getattr(content, "known", ()))
    return [found for i, item in items for found in _named_inputs(fields[i] if fields else f"{name}_{i}", item, lists)]


def _members(container: Container) -> list[Value]:
    content = container.content
    direct = [item for _, item in content.known] if isinstance(content, Entries) else content.known
    return [part for item in direct for part in flatten(item)]
