"""Gathers the state of a script or function into a Keras model, or lets a model class own its own."""

import ast
from functools import cached_property, partial
from itertools import pairwise

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Container, Frame, Instance, Kind, Library, Read, nodes_in
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import BLANK, Line, block, lines
from tfmigrate.transforms.native.keras_model.helpers import Helpers
from tfmigrate.transforms.native.keras_model.holders import LAYER_ATTRIBUTES, Holder, Member, NeedsStore
from tfmigrate.transforms.native.keras_model.lifting import Lifter, variables_of
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Stage
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import receiver_name, sees
from tfmigrate.transforms.native.writing.bodies import tidy
from tfmigrate.transforms.native.writing.remove_moved import space_above


def holds_state(unit: Unit) -> bool:
    return any(node.kind in (Kind.VARIABLE, Kind.LAYER) for node in unit.made)


class Owner:
    """What the two kinds of owner share: the layers that are lifted out of moved statements."""

    holder: Holder

    def __init__(self, placement: Placement, helpers: Helpers, units: list[Unit]) -> None:
        self.placement, self.helpers, self.own_units = placement, helpers, units
        self.units, self.facts = placement.units, placement.facts
        self.file, self.scope = placement.files[units[0].path], units[0].scope
        self.frames = self.facts.frames_of[self.scope]

    def lift(self) -> None:
        lifter = Lifter(self.facts, self.holder, self.is_static, partial(self.helpers.use, self.file.path))
        for unit in (unit for unit in self.own_units if unit.moved):
            lifter.lift(unit.statement, unit.visits)

    def is_static(self, expr: ast.expr) -> bool:
        reads = (read for node in ast.walk(expr) for read in self.facts.reads_of.get(node, ()))
        return not any(self.units.reads_moved(read) or any(n.kind is Kind.INPUT for n in read.nodes) for read in reads)


class ScriptModel(Owner):
    def __init__(self, placement: Placement, helpers: Helpers, units: list[Unit]) -> None:
        super().__init__(placement, helpers, units)
        self.holder = Holder(self.scope, self.file, self.file.fresh("model", "net", "network", "keras_model"))
        self.name = self.file.fresh("Model", "Net", "Network")
        self.creators = self._with_their_containers([unit for unit in units if not unit.moved and holds_state(unit)])
        self._add_listings()
        self._hold_names()
        self.lift()
        self.holder.members.sort(key=lambda member: member.statement.lineno)
        sources = [*(unit.statement for unit in self.creators), *(member.statement for member in self.holder.members)]
        self.position = placement.hoisted(self.file, self._earliest(sources))
        self._check_move(sources)
        self.holder.rename_uses()
        self.call: Stage | None = None

    def _with_their_containers(self, creators: list[Unit]) -> list[Unit]:
        """`weights = []` goes where the loop that fills it goes."""
        writes = (write for unit in creators for visit in unit.visits for write in below(visit, "writes"))
        makers = {
            self.units.unit_of(write.cell.owner.made_by) for write in writes if isinstance(write.cell.owner, Container)
        }
        return sorted({*creators, *(unit for unit in makers if unit)}, key=lambda unit: unit.order)

    def _add_listings(self) -> None:
        """A list of some variables, written between them and the next, goes along."""
        first, last = (pick((unit.order for unit in self.creators), default=(0, 0)) for pick in (min, max))
        for unit in self.units.by_statement.values():
            value = unit.statement.value if isinstance(unit.statement, ast.Assign) else None
            listing = (
                isinstance(value, ast.List | ast.Tuple | ast.BinOp) and not unit.made and self.facts.nodes_at(value)
            )
            if unit.scope is self.scope and first < unit.order < last and listing and not unit.moved:
                self.creators = sorted([*self.creators, unit], key=lambda unit: unit.order)

    def _reads(self) -> list[Read]:
        visits = {visit for unit in self.creators for own in unit.visits for visit in own.subtree}
        reads = self.facts.reads
        return [r for r in reads if r.cell.owner in self.frames and r.writers & visits]

    def _hold_names(self) -> None:
        inside = {node for unit in self.creators for node in ast.walk(unit.statement)}
        stores = [node for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        reads = self._reads()
        for name in dict.fromkeys(node.id for node in sorted(stores, key=lambda node: (node.lineno, node.col_offset))):
            writes = [w for frame in self.frames for w in frame.cells[name].writes if w[1].statement in inside]
            own = [read for read in reads if read.cell.name == name]
            outer = [read for read in own if read.expr not in inside]
            held = variables_of([node for _, _, content in writes for node in nodes_in(content)])
            if not outer and (not held or held <= self._held_elsewhere(name, inside)):
                continue
            last = max(visit.statement.lineno for _, visit, _ in writes)
            for read in outer:
                foreign = any(self.units.unit_of(writer) not in self.creators for writer in read.writers)
                visible = isinstance(read.expr, ast.Name) and sees(read.visit.frame, read.cell.owner)
                if foreign or not visible or max(writer.statement.lineno for writer in read.writers) < last:
                    raise NeedsStore
            statement = self.units.unit_of(writes[-1][1]).statement  # type: ignore[union-attr]
            member = Member(self.holder.attribute(name), held, statement)
            member.is_layer = all(getattr(content, "kind", None) is Kind.LAYER for _, _, content in writes)
            self.holder.members.append(member)
            mentions = [
                *(node for node in stores if node.id == name),
                *(read.expr for read in own),
                *self._unvisited(name),
            ]
            self.holder.uses.update({node: member.name for node in mentions if isinstance(node, ast.Name)})

    def _held_elsewhere(self, name: str, inside: set[ast.AST]) -> set[object]:
        cells = (cell for frame in self.frames for cell in frame.cells.values() if cell.name != name)
        writes = (content for cell in cells for _, visit, content in cell.writes if visit.statement in inside)
        contents = [
            content
            for content in writes
            if isinstance(content, Container) or getattr(content, "kind", None) is Kind.LAYER
        ]
        return {*variables_of(nodes_in(*contents))}

    @cached_property
    def _unvisited_names(self) -> list[ast.Name]:
        names = (node for node in walk(self.scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        return [node for node in names if node not in self.facts.reads_of]

    def _unvisited(self, name: str) -> list[ast.AST]:
        """Mentions in code that nothing runs, where the name can only mean this."""
        found: list[ast.AST] = [node for node in self._unvisited_names if node.id == name]
        functions = {
            node: [
                o
                for o in self.file.ancestors(node)
                if isinstance(o, ast.FunctionDef | ast.Lambda) and o is not self.scope
            ]
            for node in found
        }
        binders = self.file.binders[name]
        return [
            node for node in found if not any(f in self.file.ancestors(b) for f in functions[node] for b in binders)
        ]

    def _earliest(self, sources: list[ast.stmt]) -> list[ast.stmt]:
        """The statements after which `__init__` has all that it reads."""
        reads = (
            r for root in self.holder.arguments for node in ast.walk(root) for r in self.facts.reads_of.get(node, ())
        )
        helpers = [s for helper in self.helpers.classes.values() for s in helper.reads_from_outside()]
        writers = [w.statement for read in (*reads, *helpers) for w in read.writers if w.frame.scope is self.scope]
        writers += [helper for helper in self.helpers.classes if self.file.parents[helper] is self.scope]  # type: ignore[misc]
        first = min(sources, key=lambda statement: statement.lineno)
        own = [w for w in writers if w.lineno > first.lineno and not self.units.is_moved(self.facts.visits_of[w][0])]
        return [first, *(unit.statement for unit in self.creators), *own]

    def _blocks_around(self, statement: ast.stmt) -> list[tuple[ast.AST, bool]]:
        """The blocks that decide whether it runs, each with whether it lies in the first branch."""
        pairs = pairwise(self.file.ancestors(statement))
        return [
            (outer, inner in getattr(outer, "body", ())) for inner, outer in pairs if not isinstance(outer, ast.With)
        ]

    def _check_move(self, sources: list[ast.stmt]) -> None:
        """Everything is now made at one place. Nothing between there and where it stood may notice."""
        for source in sources:
            if self._blocks_around(source) != self._blocks_around(self.position) or source in self.units.pinned:
                raise NeedsStore
        needed = {
            node for root in (*(u.statement for u in self.creators), *self.holder.arguments) for node in ast.walk(root)
        }
        own = {visit for unit in self.creators for top in unit.visits for visit in top.subtree}
        acts = any(visit.impure for visit in own) or bool(self.helpers.classes)
        for end_visit in self.facts.visits_of[self.position]:
            frame = end_visit.frame
            start = min(v.order for source in sources for v in self.facts.visits_of[source] if v.frame is frame)
            between = [
                v
                for v in self.facts.visits
                if start <= v.order <= end_visit.ends[0] and v not in own and not self.units.is_moved(v)
            ]
            uses_state = any(read.expr in self.holder.uses for visit in between for read in visit.reads)
            draws = acts and any("random" in reason for visit in between for _, reason in visit.impure)
            lists = any(event.action in (actions.SAVER, actions.SELECT) for visit in between for event in visit.events)
            if uses_state or draws or lists or any(visit.runs for visit in between):
                raise NeedsStore
            for read in (
                read for node in needed for read in self.facts.reads_of.get(node, ()) if read.visit.frame is frame
            ):
                low, high = sorted([read.time, end_visit.ends[0]])
                if any(low < time <= high and visit not in own for time, visit in self.placement.changes(read)):
                    raise NeedsStore

    def local_names(self, roots: list[ast.AST]) -> list[str]:
        """The enclosing function's names that the code reads."""
        reads = (read for root in roots for node in ast.walk(root) for read in self.facts.reads_of.get(node, ()))
        made = {visit for unit in self.creators for top in unit.visits for visit in top.subtree}
        local = (
            r
            for r in reads
            if isinstance(r.cell.owner, Frame) and r.cell.owner.outer and r.cell.owner.scope in self.units.homes
        )
        free = [
            r
            for r in local
            if r.expr not in self.holder.uses and not r.writers <= made and not self.units.reads_moved(r)
        ]
        # As a parameter, a module that the function imported would keep its old names.
        if any(isinstance(read.value, Library) for read in free):
            raise NeedsStore
        return list(dict.fromkeys(r.cell.name for r in free if not any(n.kind is Kind.INPUT for n in r.nodes)))

    def write(self, call: list[Line]) -> None:
        file = self.file
        body: list[Line] = lines("super().__init__()")
        made = {unit.statement: [tidy(file.statement(unit.statement, self.holder.as_self()))] for unit in self.creators}
        for member in (member for member in self.holder.members if member.constructor):
            with file.overriding(
                {expr: code for expr, code in self.holder.as_self().items() if isinstance(expr, ast.Name)}
            ):
                code = member.constructor()  # type: ignore[misc]
            made.setdefault(member.statement, []).extend(lines(f"self.{member.name} = {code}"))  # type: ignore[arg-type]
        body += [line for statement in sorted(made, key=lambda statement: statement.lineno) for line in made[statement]]
        for unit in self.creators:
            file.edit_statement(unit.statement, space_above)
        parameters = self.local_names([*(unit.statement for unit in self.creators), *self.holder.arguments])
        start = block(f"def __init__({', '.join(['self', *parameters])}):", body)
        definition = block(f"class {self.name}({file.keras}.Model):", [start, *([BLANK, *call] if call else [])])
        instance = lines(f"{self.holder.owner} = {self.name}({', '.join(parameters)})")
        top = next(outer for outer in file.ancestors(self.position) if file.parents.get(outer) is file.tree)
        nested = any(not isinstance(file.parents[helper], ast.Module) for helper in self.helpers.classes)
        if isinstance(self.scope, ast.Module) or nested or not isinstance(top, ast.stmt):
            gap = [BLANK] * (1 + isinstance(self.scope, ast.Module))
            file.insert_after(self.position, lambda: [*gap, definition, *gap, *instance], first=True)
        else:
            file.insert_before(top, lambda: [BLANK, BLANK, definition, BLANK, BLANK])
            file.insert_after(self.position, lambda: [BLANK, *instance], first=True)


class ClassModel(Owner):
    """The author's class becomes a Keras layer, which sees the variables and layers in its attributes."""

    def __init__(
        self, placement: Placement, helpers: Helpers, units: list[Unit], shared: dict[ast.AST, set[str]]
    ) -> None:
        super().__init__(placement, helpers, units)
        instances = [frame.receiver for frame in self.frames]
        classes = {instance.cls.node for instance in instances if isinstance(instance, Instance) and instance.cls}
        self.definition = self.file.parents[self.scope]
        if classes != {self.definition} or not isinstance(self.definition, ast.ClassDef):
            raise NeedsStore
        self.instances = [instance for instance in instances if isinstance(instance, Instance)]
        self.holder = Holder(self.scope, self.file, receiver_name(self.scope))
        first = self.definition not in shared
        self.holder.taken = shared.setdefault(self.definition, {*LAYER_ATTRIBUTES, "name", *self._attributes()})
        for unit in (unit for unit in units if not unit.moved and holds_state(unit)):
            self._hold(unit)
        self.lift()
        self.holder.rename_uses()
        if first:
            self._derive(self.definition)

    def _attributes(self) -> set[str]:
        cells = (
            cell for one in self.instances if one.cls for cell in (*one.cells.values(), *one.cls.frame.cells.values())
        )
        stored = (
            n.attr for n in ast.walk(self.definition) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
        )
        return {*(cell.name for cell in cells if cell.writes), *stored}

    def _hold(self, unit: Unit) -> None:
        made = variables_of(unit.made)
        cells = [cell for one in self.instances for cell in one.cells.values()]
        for cell in cells:
            held = variables_of(nodes_in(*(content for _, _, content in cell.writes))) & made
            if held and len({visit.statement for _, visit, _ in cell.writes}) == 1:
                self.holder.members.append(Member(cell.name, held, unit.statement))
        if made <= self.holder.variables:
            return
        statement = unit.statement
        if (
            not isinstance(statement, ast.Assign)
            or not isinstance(target := statement.targets[0], ast.Name)
            or any(n.many for n in made)
        ):
            raise NeedsStore
        member = Member(self.holder.attribute(target.id), made, statement)
        self.holder.members.append(member)
        self.file.insert_after(statement, f"{self.holder.owner}.{member.name} = {target.id}")

    def _derive(self, definition: ast.ClassDef) -> None:
        start = next((s for s in definition.body if isinstance(s, ast.FunctionDef) and s.name == "__init__"), None)
        plain = all(ast.unparse(base) == "object" for base in definition.bases) and not definition.keywords
        children = any(
            i.cls and definition is not i.cls.node and definition in [c.node for c in i.cls.lineage()]
            for t in self.facts.traces
            for i in t.instances
        )
        if start is None or not plain or children or self._attributes() & LAYER_ATTRIBUTES or self._copies_containers():
            raise NeedsStore
        base = f"{self.file.keras}.layers.Layer"
        self.file.edit(definition, lambda old: old.with_changes(**_bases(base)))
        if "super(" not in ast.unparse(start):
            first = start.body[1] if ast.get_docstring(start) and len(start.body) > 1 else start.body[0]
            self.file.insert_before(first, "super().__init__()", first=True)

    def _copies_containers(self) -> bool:
        """Keras keeps a copy of a list or dictionary, so later changes through another name would be lost."""
        for write in self.facts.writes:
            value = getattr(write.visit.statement, "value", None)
            if write.cell.owner in self.instances and isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                for read in self.facts.reads_of.get(value, ()):
                    if (not read.nodes or isinstance(read.value, Container)) and any(
                        time > write.time and time not in {t for t, _, _ in read.cell.writes}
                        for time, _ in self.placement.changes(read)
                    ):
                        return True
        return False

    def write(self) -> None:
        for member in (member for member in self.holder.members if member.constructor):
            self.file.insert_before(member.statement, f"{self.holder.owner}.{member.name} = {member.constructor()}")  # type: ignore[misc]


def _bases(base: str) -> dict[str, object]:
    model = lines(f"class _({base}): pass")[0]
    return {field: getattr(model, field) for field in ("bases", "lpar", "rpar")}
