"""Placeholders become parameters. Where one was made, its `TensorSpec` is."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field

from tfmigrate.analysis.trace import Frame, Write
from tfmigrate.analysis.values import Cell, Const, Container, Entries, Kind, Library, Node, Value, flatten
from tfmigrate.transforms.graph.facts import argument, below
from tfmigrate.transforms.graph.files import File, Files
from tfmigrate.transforms.graph.names import first_free, identifier, label
from tfmigrate.transforms.graph.reach import expression_for
from tfmigrate.transforms.graph.units import Units

_LITERAL_TYPES = {float: "float32", int: "int32", bool: "bool", str: "string"}


@dataclass(eq=False)
class Input:
    """`name` is the parameter's, and its key in a feed dictionary."""

    name: str
    nodes: list[Node] = field(default_factory=list)
    # The assignment of a placeholder straight to a name or attribute.
    write: Write | None = None

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def is_placeholder(self) -> bool:
        return "placeholder" in self.node.op

    @property
    def has_default(self) -> bool:
        return not self.is_placeholder or self.node.op == "placeholder_with_default"

    @property
    def is_sparse(self) -> bool:
        return self.is_placeholder and "sparse" in self.node.op

    @property
    def dtype(self) -> str:
        """Such as "int32", or "" if it is not known."""
        given = self.node.facts.get("dtype")
        text = given.name if isinstance(given, Library) else given.value if isinstance(given, Const) else ""
        return str(text).rpartition(".")[2]


class Inputs:
    def __init__(self, units: Units, files: Files) -> None:
        self.units, self.facts, self.files = units, units.facts, files
        self.of: dict[Node, Input] = {}
        self.renamed: dict[Cell, str] = {}
        self._group()
        self._avoid_other_meanings()
        self._tell_apart()

    @property
    def all(self) -> list[Input]:
        return list(dict.fromkeys(self.of.values()))

    def _group(self) -> None:
        holders: dict[Node, tuple[str, Write]] = {}
        for write in sorted(self.facts.writes, key=lambda write: write.time):
            for name, node in _named_inputs(write.cell.name, write.value) if write.target else ():
                holders.setdefault(node, (name, write))
        groups: dict[tuple[ast.AST, str], Input] = {}
        for node in self.facts.of_kind(Kind.INPUT):
            name, write = holders.get(node, ("inputs", None))
            found = self.of[node] = groups.setdefault((node.expr, name), Input(identifier(name)))
            found.nodes.append(node)
            if write and write.value is node and getattr(write.visit.statement, "value", None) is node.expr:
                found.write = write
            if node.many and not (write and write.value is node):
                raise node.visit.blocked("TFM303", "placeholders are made in a loop", node.expr)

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
            if any(cell not in own and not self._is_namesake(value, one) for cell, value in uses):
                one.name = first_free([f"{one.name}_input"], {name for _, name in others})

    def _is_namesake(self, value: object, one: Input) -> bool:
        return isinstance(value, Node) and value in self.of and self.of[value].name == one.name

    def _tell_apart(self) -> None:
        for run in self.facts.runs:
            fed = [self.of[node] for node in (*run.feed.certain, *run.feed.maybe) if node in self.of]
            if len(set(fed)) < len(fed):
                raise run.visit.blocked("TFM303", "one run feeds two objects of the same class", run.call)
            taken: set[str] = set()
            for one in fed:
                one.name = first_free([one.name], taken)
                taken.add(one.name)

    def at(self, expr: ast.AST) -> Input | None:
        """The input that an expression always stands for."""
        found = {self.of.get(value) if isinstance(value, Node) else None for value in self.facts.values(expr)}
        return found.pop() if len(found) == 1 else None

    def name_of(self, cell: Cell) -> str:
        return self.renamed.get(cell, cell.name)

    def rename_holders(self) -> None:
        """`x = tf.placeholder(...)` becomes `x_spec = ...`, which leaves the plain name to the parameter."""
        imported = {
            read.cell for expr, reads in self.facts.reads_of.items() for read in reads if isinstance(expr, ast.alias)
        }
        for one in self.all:
            write = one.write
            if not one.is_placeholder or not write or write.cell in imported:
                continue
            assert isinstance(write.target, ast.expr) and isinstance(write.visit.statement, ast.Assign)
            if not isinstance(write.target, ast.Name | ast.Attribute) or len(write.visit.statement.targets) > 1:
                continue
            for node in one.nodes:
                for cell in (other.cell for other in node.visit.writes if other.target is write.target):
                    self.renamed[cell] = f"{cell.name}_spec"
            self.rename(self.files[write.visit.frame.path], write.target, self.renamed[write.cell])

    @staticmethod
    def rename(file: File, expr: ast.expr, name: str) -> None:
        if isinstance(expr, ast.Attribute):
            file.replace(expr, "{0}." + name, expr.value)
        else:
            file.replace(expr, name)

    def path(self, one: Input, frame: Frame) -> str:
        """Code for the spec, or for the constant that may be fed."""
        paths = (expression_for(node, frame, self.name_of) for node in one.nodes)
        if found := next(filter(None, paths), None) or self._direct(one, frame):
            return found
        raise one.node.visit.blocked("TFM304", "the step that needs this input cannot reach it", one.node.expr)

    def _direct(self, one: Input, frame: Frame) -> str | None:
        visible = one.write and any(
            outer.scope is getattr(one.write.cell.owner, "scope", None) for outer in frame.enclosing()
        )
        return self.name_of(one.write.cell) if one.write and visible else None

    def spec(self, one: Input, frame: Frame) -> str:
        path = self.path(one, frame)
        return path if one.is_placeholder else f"{self.files[frame.path].imports.support('feeds.spec_of')}({path})"

    def default(self, one: Input, frame: Frame) -> str:
        if not one.is_placeholder:
            return self.path(one, frame)
        value = _default_of(one.node)
        if isinstance(value, ast.Constant):
            return repr(value.value)
        return self.path(one, frame).removesuffix("_spec") + "_default"

    def write_specs(self) -> None:
        for one in {one.node.expr: one for one in self.all if one.is_placeholder}.values():
            call, file = one.node.expr, self.files[one.node.visit.frame.path]
            if not isinstance(call, ast.Call) or any(isinstance(arg, ast.Starred) for arg in call.args):
                raise one.node.visit.blocked("TFM303", "this placeholder is made indirectly", call)
            shape, dtype = argument(call, 1, "shape"), argument(call, 0, "dtype")
            shape_code = "None" if shape is None else file.code(shape)
            if isinstance(shape, ast.Constant | ast.Name | ast.BinOp | ast.Attribute) and self._is_size(shape):
                shape_code = f"[{shape_code}]"
            if one.has_default:
                dtype_code = self._write_default(one, file)
            elif dtype is None:
                raise one.node.visit.blocked("TFM303", "the type of this placeholder is not known", call)
            else:
                dtype_code = (
                    f"{file.tf}.float32"
                    if one.dtype == "float" and isinstance(dtype, ast.Constant)
                    else file.code(dtype)
                )
            if one.is_sparse and shape is not None:
                shape_code = f"{file.imports.support('feeds.static_shape')}({shape_code})"
            kind = "SparseTensorSpec" if one.is_sparse else "TensorSpec"
            file.replace(call, f"{file.tf}.{kind}({shape_code}, {dtype_code})")

    def _is_size(self, shape: ast.expr) -> bool:
        values = [shape] if isinstance(shape, ast.Constant) else self.facts.values(shape)
        return bool(values) and all(isinstance(getattr(value, "value", None), int) for value in values)

    def _write_default(self, one: Input, file: File) -> str:
        """Keeps the default beside the spec, and returns code for its type."""
        value = _default_of(one.node)
        if isinstance(value, ast.Constant) and type(value.value) in _LITERAL_TYPES:
            return f"{file.tf}.{_LITERAL_TYPES[type(value.value)]}"
        if not one.write or one.write.cell not in self.renamed or value is None:
            raise one.node.visit.blocked("TFM303", "this default has no name to keep it under", one.node.expr)
        holder = f"{ast.unparse(one.write.target)}_default"  # type: ignore[arg-type]
        file.insert_before(one.write.visit.statement, f"{holder} = {file.tf}.convert_to_tensor({file.code(value)})")
        return f"{holder}.dtype"


def _default_of(node: Node) -> ast.expr | None:
    return argument(node.expr, 0, "input") if isinstance(node.expr, ast.Call) else None


def _named_inputs(name: str, value: object) -> list[tuple[str, Node]]:
    """The inputs in a value, each with the word that is nearest to it."""
    if isinstance(value, Node):
        return [(name or label(value.expr), value)] if value.kind is Kind.INPUT else []
    content = value.content if isinstance(value, Container) and value not in _members(value) else value
    if isinstance(content, Entries):
        keyed = ((key.value, item) for key, item in content.known if isinstance(key, Const))
        return [found for key, item in keyed for found in _named_inputs(str(key), item)]
    fields = getattr(value, "fields", ())
    items = enumerate(getattr(content, "known", ()))
    return [found for i, item in items for found in _named_inputs(fields[i] if fields else f"{name}_{i}", item)]


def _members(container: Container) -> list[Value]:
    content = container.content
    direct = [item for _, item in content.known] if isinstance(content, Entries) else content.known
    return [part for item in direct for part in flatten(item)]
