"""How moved code refers to things: attributes that held tensors become locals, and placeholders parameters."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from tfmigrate.analysis.tensorflow.domain.values import (
    Cell,
    Const,
    Container,
    Entries,
    Frame,
    Host,
    Instance,
    Kind,
    Node,
    Read,
    Value,
    Visit,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.fresh_names import first_free
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.added_parameters import pass_globals
from tfmigrate.transforms.native.binding.attributes import Attributes
from tfmigrate.transforms.native.binding.handover import Handover
from tfmigrate.transforms.native.binding.spec_paths import SpecPaths
from tfmigrate.transforms.native.slicing.aliases import Aliases
from tfmigrate.transforms.native.slicing.inputs import Input, Inputs
from tfmigrate.transforms.native.slicing.units import Slot, Unit, Units, slot_of

_STATIC = ("shape", "get_shape", "dtype")


@dataclass
class Usage:
    """What a piece of moved code needs from the function that holds it."""

    overrides: dict[ast.AST, str] = field(default_factory=dict)
    inputs: dict[Input, None] = field(default_factory=dict)
    uses: dict[str, None] = field(default_factory=dict)
    defines: dict[str, None] = field(default_factory=dict)
    # Helpers that read the home's tensors, and so move along.
    helpers: dict[ast.stmt, None] = field(default_factory=dict)
    # What called methods read from their object, and names that start as something passed in, with code for each.
    attributes: dict[Cell, str] = field(default_factory=dict)
    # For such an attribute, the frame of the builder that ran the method.
    builders: dict[Cell, Frame] = field(default_factory=dict)


class Bindings:
    def __init__(self, units: Units, inputs: Inputs, files: Files) -> None:
        self.units, self.inputs, self.files, self.facts = units, inputs, files, units.facts
        self.handover, self.attributes = Handover(self.facts, files), Attributes(inputs)
        self.specs = SpecPaths(inputs, self.handover)
        self.usage = cache(self._usage)
        self._inside = cache(lambda root: frozenset(ast.walk(root)))
        # Attributes that called methods read or set. They stay attributes.
        self.shared: set[Slot] = set()
        self.locals: dict[Slot, str] = {}
        self._targets: dict[ast.AST, Cell] = {}
        self.moved_helpers: dict[ast.stmt, str] = {}
        # What runs fetch. It is computed in a step, or at the run, so it may use graph values.
        self.fetched_expressions: set[ast.AST] = set()
        self._name_attributes()
        self.aliases = Aliases(units, self.is_local)
        self._find_helpers()

    def _name_attributes(self) -> None:
        written: dict[Slot, list[ast.stmt]] = defaultdict(list)
        taken = {one.name for one in self.inputs.all}
        for unit in (unit for unit in self.units.moved if not unit.rate):
            inside = self._inside(unit.statement)
            headers = (node for guard in self.guards(unit) for root in self.roots(guard) for node in ast.walk(root))
            taken |= {node.id for node in (*inside, *headers) if isinstance(node, ast.Name)}
            for visit in unit.visits:
                for item in (*below(visit, "writes"), *below(visit, "reads")):
                    expr, owner = getattr(item, "target", None) or getattr(item, "expr", None), item.cell.owner
                    if not isinstance(owner, Instance):
                        continue
                    if expr not in inside or self.units.is_moved(owner.made_by):
                        self.shared.add(slot_of(item.cell))
                    elif not isinstance(item, Read):
                        self._targets[expr] = item.cell
                        written[slot_of(item.cell)].append(unit.statement)
        for slot, statements in written.items():
            if slot not in self.shared:
                name = slot[1]
                copies = all(self._only_copies(statement, name) for statement in statements)
                self.locals[slot] = name if copies else first_free([name, f"{name}_tensor"], taken)
                taken.add(self.locals[slot])

    def _only_copies(self, statement: ast.stmt, name: str) -> bool:
        """`self.loss = loss` or `self.loss = loss = ...`, after which the local does not change."""
        parts = [*statement.targets, statement.value] if isinstance(statement, ast.Assign) else []
        if not any(isinstance(part, ast.Name) and part.id == name for part in parts):
            return False
        visits = self.facts.visits_of[statement]
        return all(time <= v.ends[-1] for v in visits for time, _, _ in v.frame.cells[name].writes) and all(
            v.frame.cells[name].writes for v in visits
        )

    def _find_helpers(self) -> None:
        refused: dict[tuple[Read, Frame], Blocked] = {}
        for unit in self.units.moved:
            inside = self._inside(unit.statement)
            for visit in unit.visits:
                for read in self.units.outer_reads(visit):
                    remote = read.expr not in inside and isinstance(read.cell.owner, Frame)
                    if remote and read.cell.owner.scope in self.units.homes and self._is_step_value(read):
                        try:
                            self._move_helpers(read, visit)
                        except Blocked as blocked:
                            refused[read, visit.frame] = blocked
        if refused:
            pass_globals(self.facts, self.files, list(refused))
            raise next(iter(refused.values()))
        self._move_mentions_of_helpers()

    def _move_mentions_of_helpers(self) -> None:
        """Such as `write = attend if attention else project`."""
        for read in self.facts.reads if self.moved_helpers else ():
            statement, unit = read.visit.statement, self.units.unit_of(read.visit)
            names_one = any(getattr(part, "node", None) in self.moved_helpers for part in read.parts)
            if names_one and unit and not unit.moved and isinstance(statement, ast.Assign) and not read.visit.callees:
                raise read.visit.blocked("TFM304", "this names a helper that has to move into a step", read.expr)

    def _is_step_value(self, read: Read) -> bool:
        return (
            self.units.reads_moved(read)
            or self.aliases.is_second_hand(read)
            or any(node.kind is Kind.INPUT for node in read.nodes)
        )

    def _move_helpers(self, read: Read, unit_visit: Visit) -> None:
        if read.cell.owner is not unit_visit.frame or not isinstance(read.expr, ast.Name):
            raise read.visit.blocked(
                "TFM304",
                "this helper reads a tensor of another module or function",
                read.expr,
                advice="Pass the tensor to it as an argument.",
            )
        for outer in read.visit.ancestors():
            frame = outer.frame
            if frame is unit_visit.frame:
                return
            definition = self.units.by_statement.get(frame.scope)
            if definition and definition.scope is unit_visit.frame.scope:
                self.moved_helpers[definition.statement] = frame.path
            elif (
                frame.function
                and frame.function.owner
                or (frame.outer is unit_visit.frame and frame.scope not in self._inside(unit_visit.statement))
            ):
                raise read.visit.blocked(
                    "TFM304",
                    "this code reads a tensor from outside its own scope",
                    read.expr,
                    advice="Pass the tensor to it as an argument.",
                )

    def roots(self, unit: Unit) -> list[ast.AST]:
        """The part of a unit's statement that a step repeats."""
        statement = unit.statement
        if isinstance(statement, ast.If | ast.With) and self.units.is_open(statement):
            return [statement.test] if isinstance(statement, ast.If) else [*statement.items]
        return [] if self.units.is_open(statement) and hasattr(statement, "body") else [unit.rate or statement]

    def _usage(self, unit: Unit) -> Usage:
        """For an open statement, that of its header."""
        usage, statement = Usage(), unit.statement
        for visit in unit.visits:
            own = self.units.own(visit)
            called = (frame.scope for inner in own for frame in inner.callees)
            usage.helpers.update({scope: None for scope in called if scope in self.moved_helpers})
            self._note_remote(usage, own, statement)
            usage.inputs.update(dict.fromkeys(self._stored_inputs(own)))
            for write in (write for inner in own for write in inner.writes if write.target and not unit.rate):
                if write.cell.owner is visit.frame or slot_of(write.cell) in self.locals:
                    usage.defines[self.local(write.cell)] = None
                    self._note_start(usage, write.cell, visit)
        for root in (*self.roots(unit), *usage.helpers):
            self.scan(root, usage, [inner for visit in unit.visits for inner in self.units.own(visit)])
        return usage

    def _stored_inputs(self, own: list[Visit]) -> Iterator[Input]:
        """A unit keeps a dictionary of inputs, in which later statements look, perhaps under yet another name."""
        stored = [write for inner in own for write in inner.writes if isinstance(write.value, Container)]
        held = {self.inputs.of[n] for write in stored for n in nodes_in(write.value) if n in self.inputs.of}
        met = set(own)
        while held and stored:
            readers = (read.visit for read in self.facts.reads_from[stored.pop().cell] if read.visit not in met)
            for visit in [inner for reader in readers if self.units.is_moved(reader) for inner in reader.subtree]:
                met.add(visit)
                stored += [write for write in visit.writes if isinstance(write.value, Container)]
                found = (self.inputs.standing_for(options(value)) for value in visit.values.values())
                yield from (one for one in found if one and one in held)

    def _note_start(self, usage: Usage, cell: Cell, visit: Visit) -> None:
        """A name that the host gave a graph value, and that moved code may rebind, starts as that value."""
        given = [(writer, value) for _, writer, value in cell.writes if not self.units.is_moved(writer)]
        given = [(writer, value) for writer, value in given if any(node.varies_per_run for node in nodes_in(value))]
        first = next((writer for _, writer, _ in cell.writes if self.units.is_moved(writer)), None)
        if not given or not first or self.units.owner(first) is not visit:
            return
        reads = self.facts.reads_from[cell]
        writer, value = given[0]
        if any(writer in read.writers and (len(read.writers) > 1 or _is_updated(read)) for read in reads):
            code = self._rebuilt(value, usage)
            if code is None or self.units.is_lost(value):
                raise visit.blocked(
                    "TFM304",
                    f"`{cell.name}` was passed in, and is then given another value",
                    advice="Give the new value another name.",
                )
            if code != self.local(cell):
                usage.attributes[cell] = code

    def _note_remote(self, usage: Usage, own: list[Visit], statement: ast.stmt) -> None:
        """The inputs that called code uses, however it came by them."""
        inside, attributes = self._inside(statement), {}
        for inner in own:
            evaluated = (value for expr, value in inner.values.items() if expr not in inside)
            sources = (source for node in inner.made for source in node.inputs)
            for value in (*evaluated, *sources):
                for option in options(value):
                    one = self.inputs.of.get(option) if isinstance(option, Node) else self.inputs.standing_for([option])
                    if one and not self.inputs.is_idle(one):
                        usage.inputs[one] = None
            for read in (read for read in inner.reads if read.expr not in inside):
                held = any(node in self.inputs.of for node in read.nodes) and not self.units.reads_moved(read)
                second_hand = self.aliases.is_second_hand(read)
                if isinstance(read.cell.owner, Instance) and (held or second_hand):
                    attributes[read.cell] = read
        for cell, read in attributes.items():
            code = self._rebuilt(read.value, usage)
            if code is None or not (cell in self.inputs.renamed or not any(n in self.inputs.of for n in read.nodes)):
                raise read.visit.blocked(
                    "TFM304",
                    "this method reads a tensor that it was not given",
                    read.expr,
                    advice="Pass the tensor to it as an argument.",
                )
            usage.attributes[cell], usage.builders[cell] = code, own[0].frame

    def is_vacated(self, file: File, name: str) -> bool:
        """Whether a name is free for the host, because only moved code bound it or nothing did."""
        if name in file.generated:
            return False
        if name not in file.words:
            return True
        binders = file.binders.get(name, [])
        statements = (self.units.by_statement.get(outer) for node in binders for outer in [file.statement_of(node)])
        renamed = {one.write.target for one in self.inputs.all if one.write and one.write.cell in self.inputs.renamed}
        shared = any(slot[1] == name for slot in self.shared)
        vacated = (
            unit and unit.moved and not unit.copied or node in renamed
            for node, unit in zip(binders, statements, strict=True)
        )
        return bool(binders) and all(vacated) and not shared

    def claim(self, file: File, name: str) -> str:
        file.generated.add(name)
        file.words.add(name)
        return name

    def is_local(self, cell: Cell) -> bool:
        in_home = isinstance(cell.owner, Frame) and cell.owner.scope in self.units.homes
        return in_home or slot_of(cell) in self.locals

    def local(self, cell: Cell) -> str:
        return self.locals.get(slot_of(cell), cell.name)

    def scan(self, expr: ast.AST, usage: Usage, visits: list[Visit]) -> None:
        """`visits` are the contexts in which the expression is wanted."""
        reads = self._reads(expr, visits)
        if passed := [found[expr] for visit in visits if expr in (found := self.aliases.found(visit))]:
            codes = {self._rebuilt(value, usage) for value in passed}
            # One text serves all contexts, so none may have had another value here.
            in_all = len(passed) == sum(expr in visit.values for visit in visits)
            if len(codes) > 1 or None in codes or not in_all or any(map(self.units.reads_moved, reads)):
                raise visits[0].blocked(
                    "TFM304",
                    "which tensor this is depends on how the program runs",
                    expr,
                    advice="Name the tensor itself here, with a line for each choice.",
                )
            if isinstance(getattr(expr, "ctx", None), ast.Load):
                usage.overrides[expr] = str(codes.pop())
            return
        if expr in self._targets and slot_of(self._targets[expr]) in self.locals:
            usage.overrides[expr] = self.local(self._targets[expr])
            usage.uses.update({usage.overrides[expr]: None} if reads else {})
            return
        if any(map(self.units.reads_moved, reads)):
            cell = reads[0].cell
            if slot_of(cell) in self.locals or isinstance(cell.owner, Frame):
                usage.uses[self.local(cell)] = None
                # Before its first assignment, the name may stand for the placeholder that it was bound to.
                first = (self.inputs.of.get(node) for read in reads for node in read.nodes)
                usage.inputs.update({one: None for one in first if one and one.write and one.write.cell is cell})
                if isinstance(expr, ast.Attribute):
                    usage.overrides[expr] = self.local(cell)
                return
        elif self._scan_input(expr, reads, usage, visits):
            return
        for child in ast.iter_child_nodes(expr):
            self.scan(child, usage, visits)

    def _reads(self, expr: ast.AST, visits: list[Visit]) -> list[Read]:
        reads = self.facts.reads_of.get(expr, [])
        return [read for read in reads if read.visit in visits] or reads

    def _scan_input(self, expr: ast.AST, reads: list[Read], usage: Usage, visits: list[Visit]) -> bool:
        if isinstance(expr, ast.Attribute) and expr.attr in _STATIC and self._is_spec(expr.value, usage):
            return True
        if not isinstance(expr, ast.Name | ast.Attribute | ast.Subscript) or not isinstance(expr.ctx, ast.Load):
            return False
        inner = (read for part in ast.walk(expr) for read in self.facts.reads_of.get(part, ()))
        if any(self.units.reads_moved(read) or self._is_inner_name(read) for read in inner):
            return False
        # What a caller outside the project passes takes the place of what the project itself does.
        known = [v for v in visits if not (v.is_outsiders and isinstance(v.values.get(expr), Host))]
        visits = known if any(expr in visit.values for visit in known) else visits
        if one := self.inputs.at(expr, visits):
            if self.inputs.is_idle(one) and not any(read.cell in self.inputs.renamed for read in reads):
                return True
            usage.inputs[one] = None
            usage.overrides[expr] = one.name
            return True
        values = self.facts.values(expr, visits)
        if isinstance(expr, ast.Subscript) and all(isinstance(v, Node) and self.inputs.is_member(v) for v in values):
            return False
        if not any(node.kind is Kind.INPUT for node in nodes_in(*values)):
            return False
        codes = {self._rebuilt(value, usage) for value in values}
        if len(codes) > 1 or None in codes:
            raise visits[0].blocked(
                "TFM304",
                "which placeholder this is depends on how the program runs",
                expr,
                advice="Name the tensor itself here, with a line for each choice.",
            )
        usage.overrides[expr] = str(codes.pop())
        return True

    def _is_inner_name(self, read: Read) -> bool:
        """A comprehension's variable, or a parameter of a moved helper."""
        return isinstance(read.cell.owner, Frame) and read.cell.owner.scope not in self.units.homes

    def _is_spec(self, expr: ast.expr, usage: Usage) -> bool:
        """Whether a look at the shape or type can be left to the spec, so that no value is needed."""
        one = self.inputs.at(expr)
        reads = self.facts.reads_of.get(expr, [])
        own = not any(self.units.reads_moved(read) or self._is_inner_name(read) for read in reads)
        return bool(one and own and one not in usage.inputs and reads and reads[0].cell in self.inputs.renamed)

    def _rebuilt(self, value: Value, usage: Usage) -> str | None:
        """Code for a value that the host held: a container becomes a display, without the placeholders not in use."""
        if self.units.is_lost(value) and (source := self.aliases.source(value)):
            usage.uses[self.local(source.cell)] = None
            return self.local(source.cell)
        if isinstance(value, Const):
            return repr(value.value)
        if one := self.inputs.standing_for(options(value)):
            usage.inputs[one] = None
            return one.name
        if not isinstance(value, Container) or value.content.rest or value.fields:
            return None
        content = value.content
        if isinstance(content, Entries):
            used = ((k, v) for k, v in content.known if self.inputs.standing_for([v]) in (None, *usage.inputs))
            pairs = [(self._rebuilt(key, usage), self._rebuilt(item, usage)) for key, item in used]
            complete = all(None not in pair for pair in pairs) and not content.maybe
            return "{" + ", ".join(f"{key}: {item}" for key, item in pairs) + "}" if complete else None
        items = [self._rebuilt(item, usage) for item in content.known]
        return None if None in items else f"[{', '.join(map(str, items))}]"

    def with_guards(self, unit: Unit, outside: Iterable[ast.AST] = ()) -> Iterator[Unit]:
        """The open statements round a unit that a function has to repeat, outermost first, and then the unit."""
        file, skipped = self.files[unit.path], set(outside)
        chain = []
        for outer in file.ancestors(unit.statement):
            if outer is unit.scope or outer in skipped:
                break
            if outer in self.units.by_statement:
                chain.append(self.units.by_statement[outer])
        return reversed(chain)

    def guards(self, unit: Unit, outside: Iterable[ast.AST] = ()) -> list[Unit]:
        return list(self.with_guards(unit, outside))[:-1]


def _is_updated(read: Read) -> bool:
    return isinstance(read.visit.statement, ast.AugAssign) and read.visit.statement.target is read.expr
