"""The author's classes whose objects make state become Keras models and layers, which see it in their attributes."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Container,
    Frame,
    Instance,
    Library,
    Node,
    Read,
    Super,
    Value,
    Write,
    flatten,
    library_bases_of,
    nodes_in,
)
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import lines
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.attributes import (
    OF_KERAS,
    SET_BY_KERAS,
    first_statement,
    is_copied_badly,
    root_of,
)
from tfmigrate.transforms.native.keras_model.holders import METHODS, STATE, NeedsStore, variables_of
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.slicing.units import slot_of

_RENAMED = {"build": "build_model", "call": "forward", "layers": "layer_list"}
_PLAIN_BASES = ("abc.ABC",)
_OWN_CONTAINERS = ("defaultdict", "Counter", "set")


class Classes:
    def __init__(self, placement: Placement) -> None:
        self.placement, self.bindings = placement, placement.bindings
        self.facts, self.files, self.units = placement.facts, placement.files, placement.units
        self.attributes = placement.bindings.attributes
        self.roots: dict[ast.ClassDef, None] = {}
        self.changes: list[SignatureChange] = []
        # The locals of a builder that have become attributes.
        self._kept: dict[Instance, dict[Cell, str]] = {}

    def is_layer(self, value: object) -> bool:
        return root_of(value) in self.roots

    def add(self, instance: object) -> None:
        root = root_of(instance)
        if root is None:
            raise NeedsStore
        self.roots[root] = None

    def add_makers(self) -> None:
        """The objects that keep state which their own methods made, and the model classes that are made of such."""
        for node in self.facts.of_kind(*STATE):
            frames = (outer.frame for outer in node.visit.ancestors() if isinstance(outer.frame.receiver, Instance))
            for frame in frames if not node.facts.layer and not self.units.is_moved(node.visit) else ():
                self._keep_locals(frame, node)
        count = -1
        while count != len(self.roots):
            count = len(self.roots)
            for write in (write for write in self.facts.writes if isinstance(write.cell.owner, Instance)):
                if not self.is_layer(write.cell.owner) and any(
                    self._is_own(write, part) for part in flatten(write.value)
                ):
                    self.add(write.cell.owner)

    def _is_own(self, write: Write, part: Value) -> bool:
        if isinstance(part, Node) and part.kind in STATE and not part.facts.layer:
            visit = part.visit
        elif isinstance(part, Instance) and self.is_layer(part):
            visit = part.made_by
            homes = (frame for scope in self.units.homes for frame in self.facts.frames_of[scope])
            if any(frame.receiver is part for frame in homes):
                return False
        else:
            return False
        return any(outer.frame.receiver is write.cell.owner for outer in visit.ancestors())

    def _keep_locals(self, frame: Frame, node: Node) -> None:
        """A builder's local that holds state becomes an attribute, unless only an attribute's way leads through it."""
        assert isinstance(frame.receiver, Instance)
        if frame.scope not in self.units.homes:
            return
        in_attribute = any(node in nodes_in(*_contents(cell)) for cell in frame.receiver.cells.values())
        for cell in (cell for cell in frame.cells.values() if node in nodes_in(*_contents(cell))):
            is_read = any(self.units.is_moved(read.visit) or read.visit.runs for read in self.facts.reads_from[cell])
            is_list = any(isinstance(content, Container) for content in _contents(cell))
            if in_attribute or not self.attributes.can_keep(frame.scope, cell.name):
                continue
            if is_read or is_list or not node.many:
                self.add(frame.receiver)
                self._kept.setdefault(frame.receiver, {})[cell] = self.attributes.of_local(frame.scope, cell.name)

    def contents(self, instance: Instance) -> Iterator[tuple[str, list[Value]]]:
        """What the host puts in each attribute."""
        cells = {cell: self.attributes.name_of(cell) for cell in instance.cells.values()} | self._kept.get(instance, {})
        for cell, name in cells.items():
            is_remade = self.units.is_moved(instance.made_by)
            values = [value for _, visit, value in cell.writes if is_remade or not self.units.is_moved(visit)]
            if variables_of(nodes_in(*values)) or any(self.is_layer(p) for value in values for p in flatten(value)):
                yield name, values

    def derive(self) -> None:
        for root in self.roots:
            objects, classes = self.attributes.objects(root), self.attributes.classes(root)
            for one in objects:
                self._check(one)
            if any(len(cls.node.bases) > 1 or cls.node.decorator_list or cls.unfollowed_hook() for cls in classes):
                raise NeedsStore
            file = self.files[next(cls.frame.path for cls in classes if cls.node is root)]
            scopes = {frame.scope for cls in classes for frame in self._frames(cls.node)}
            base = "Model" if scopes & self.units.homes.keys() else "layers.Layer"
            others = [ast.unparse(given) for given in root.bases if ast.unparse(given) != "object"]
            file.edit(root, partial(_with_bases, ", ".join([f"{file.keras}.{base}", *others])))
            self._set_up(objects, base)
            for name in sorted(self.attributes.used(root) & OF_KERAS):
                self._rename(root, name)

    def _frames(self, cls: ast.ClassDef) -> list[Frame]:
        return [frame for method in cls.body for frame in self.facts.frames_of.get(method, ())]

    def _check(self, instance: Instance) -> None:
        if any(base not in _PLAIN_BASES for base in library_bases_of(instance)):
            raise NeedsStore
        probed = (event.detail.name for event in self.facts.events(actions.PROBE) if event.detail.owner is instance)
        if not {*OF_KERAS, *SET_BY_KERAS, *METHODS}.isdisjoint(probed):
            raise NeedsStore
        for write in (write for write in self.facts.writes if write.cell.owner is instance):
            value = getattr(write.visit.statement, "value", None)
            if (
                isinstance(value, ast.Set | ast.SetComp)
                or is_copied_badly(write.value)
                or label(value) in _OWN_CONTAINERS
            ):
                raise NeedsStore
            named = isinstance(value, ast.Name | ast.Attribute | ast.Subscript)
            if named and any(
                self._changes_later(read, write) for read in self.facts.reads_of.get(value or write.visit.statement, ())
            ):
                raise NeedsStore

    def _changes_later(self, read: Read, write: Write) -> bool:
        """A change to a list or dictionary would now reach only the attribute's copy, or only the other."""
        rebound = {time for time, _, _ in read.cell.writes}
        changes = (time for time, _ in self.placement.changes(read) if time not in rebound)
        return (not read.nodes or isinstance(read.value, Container)) and any(time > write.time for time in changes)

    def _set_up(self, objects: list[Instance], base: str) -> None:
        """The constructor that calls no other of the project's calls Keras's."""
        constructors = [
            frame
            for scope, frames in self.facts.frames_of.items()
            if getattr(scope, "name", "") == "__init__"
            for frame in frames
        ]
        done: set[ast.AST] = set()
        for one in objects:
            own = [frame for frame in constructors if frame.receiver is one]
            last = max(own, key=lambda frame: frame.body[0].order, default=None)
            if not last or not one.cls or not isinstance(function := last.scope, ast.FunctionDef):
                continue
            early = (visit for name in SET_BY_KERAS for _, visit, _ in one.cells[name].writes)
            if any(visit.order < last.body[0].order for visit in early):
                raise NeedsStore
            file, lineage = self.files[last.path], [cls.node for cls in one.cls.lineage()]
            above = lineage[[function in cls.body for cls in lineage].index(True) + 1 :]
            skips = any(getattr(member, "name", "") == "__init__" for cls in above for member in cls.body)
            calls = [node for node in walk(function) if isinstance(node, ast.Attribute) and node.attr == "__init__"]
            if calls and (first_statement(function).lineno < calls[0].lineno or "super(" not in ast.unparse(calls[0])):
                raise NeedsStore
            if function not in done and not calls:
                call = f"{file.keras}.{base}.__init__(self)" if skips else "super().__init__()"
                file.insert_before(first_statement(function), call, first=True)
            done.add(function)

    def _rename(self, root: ast.ClassDef, name: str) -> None:
        """Keras has its own use for this attribute."""
        objects, classes = self.attributes.objects(root), self.attributes.classes(root)
        cells = [one.cells[name] for one in objects] + [cls.frame.cells[name] for cls in classes]
        if slot_of(cells[0]) in self.bindings.locals:
            return
        if any(cell in self.bindings.inputs.renamed for cell in cells):
            if slot_of(cells[0]) in self.bindings.shared:
                raise NeedsStore
            return
        frame = next(frame for cls in classes for frame in self._frames(cls.node) if frame.receiver)
        holds_layers = any(self.is_layer(p) or nodes_in(p) for c in cells for v in _contents(c) for p in flatten(v))
        new = self.attributes.fresh(frame, _RENAMED.get(name, "") * (name != "layers" or holds_layers), name + "_")
        self.attributes.renamed.update(dict.fromkeys(cells, new))
        for cls in classes:
            for member in cls.node.body:
                if getattr(member, "name", "") == name:
                    self.files[cls.frame.path].rename(member, new)
                elif not isinstance(member, ast.FunctionDef) and any(
                    getattr(n, "id", "") == name for n in walk(member)
                ):
                    raise NeedsStore
        if not all(isinstance(read.expr, ast.Attribute) for cell in cells for read in self.facts.reads_from[cell]):
            raise NeedsStore
        if not all(isinstance(w.target, ast.Attribute | ast.FunctionDef) for w in self.facts.writes if w.cell in cells):
            raise NeedsStore
        for path in dict.fromkeys(visit.frame.path for visit in self.facts.visits):
            file = self.files[path]
            for node in walk(file.tree) if name in file.text else ():
                if isinstance(node, ast.Attribute) and node.attr == name and self._is_of(root, file, node.value):
                    file.rename(node, new)
        self.changes.append(SignatureChange(Place(frame.path, root.lineno), root.name, f"calls `{name}` `{new}` now"))

    def _is_of(self, root: ast.ClassDef, file: File, owner: ast.expr) -> bool:
        """Whether an expression is one of these objects. It has to be so always, or never."""
        values = [value.receiver if isinstance(value, Super) else value for value in self.facts.values(owner)]
        classes = {cls.node for cls in self.attributes.classes(root)}
        is_own = [
            root_of(v) is root or getattr(v, "node", None) in classes
            for v in values
            if getattr(v, "value", 0) is not None
        ]
        if not values and getattr(owner, "id", "") == "self":
            holder = next(outer for outer in file.ancestors(owner) if isinstance(outer, ast.ClassDef | ast.Module))
            if holder not in classes and any(
                ast.unparse(base).rpartition(".")[2] in {c.name for c in classes}
                for base in getattr(holder, "bases", ())
            ):
                return True
            return holder in classes
        visits = self.facts.visits_of[file.statement_of(owner)]
        guessed = any(visit.is_outsiders for visit in visits) and not all(
            isinstance(v, Instance | Library) for v in values
        )
        if (any(is_own) and not all(is_own)) or guessed or (not values and not file.names_a_library(owner)):
            raise NeedsStore
        return any(is_own)


def _contents(cell: Cell) -> list[Value]:
    return [content for _, _, content in cell.writes]


def _with_bases(bases: str, old: Any) -> Any:
    model = lines(f"class _({bases}): pass")[0]
    return old.with_changes(**{field: getattr(model, field) for field in ("bases", "lpar", "rpar")})
