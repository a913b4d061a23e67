"""Gathers the state of a script or function into a Keras model."""

import ast
from collections.abc import Set
from functools import cached_property, partial
from itertools import pairwise

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Container, Frame, Kind, Library, Node, Read, nodes_in
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.blocks import BLANK, Line, block, lines
from tfmigrate.transforms.editing.fresh_names import identifier
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.keras_model.helpers import Helpers
from tfmigrate.transforms.native.keras_model.holders import Holder, Member, NeedsStore, variables_of
from tfmigrate.transforms.native.keras_model.in_place import InPlace
from tfmigrate.transforms.native.keras_model.lifting import is_state
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Stage
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import sees
from tfmigrate.transforms.native.writing.remove_moved import space_above


def script_state(placement: Placement, helpers: Helpers, units: list[Unit], held: Set[Node]) -> list[InPlace]:
    """A script needs no class of its own for layers that its helpers have become, nor for counters beside a model."""
    units = [unit for unit in units if unit.moved or not variables_of(unit.made) or variables_of(unit.made) - held]
    if not units:
        return []
    eager = [unit for unit in units if not unit.moved]
    frames = {visit.frame for unit in units for visit in unit.visits}
    own = (node for unit in units for node in unit.made if node.visit.frame in frames or not unit.moved)
    are_counters = all(node.facts.trainable is False for node in own if is_state(node))
    targets = (getattr(unit.statement, "targets", [None])[0] for unit in eager)
    has_model = bool(held) or len(eager) < len(units)
    if not (has_model and are_counters and all(isinstance(target, ast.Name) for target in targets)):
        return [ScriptModel(placement, helpers, units)]
    file = placement.files[units[0].path]
    place = InPlace(helpers, Holder(units[0].scope, file, "", partial(_plain_name, helpers, file)))
    place.lift(units)
    for unit in eager:
        writes = [write for visit in unit.visits for write in visit.writes]
        if any(len(write.cell.writes) > 1 for write in writes):
            raise NeedsStore
        values = [(write.visit.frame, write.value) for write in writes]
        place.holder.members.append(Member(writes[0].cell.name, variables_of(unit.made), unit.statement, values=values))
    return [place]


def _plain_name(helpers: Helpers, file: File, *wishes: str) -> str:
    """A layer may take the name of the function that it was."""
    words = [identifier(wish) for wish in wishes if wish]
    for word in (word for word in words[:2] if word not in file.generated):
        own = [function for function in helpers.classes if getattr(function, "name", "") == word]
        if own and all(binder in own or isinstance(binder, ast.alias) for binder in file.binders.get(word, ())):
            return helpers.bindings.claim(file, word)
    return file.fresh(*words, f"{words[0]}_layer", "network")


class ScriptModel(InPlace):
    def __init__(self, placement: Placement, helpers: Helpers, units: list[Unit]) -> None:
        file, self.scope, self.placement = placement.files[units[0].path], units[0].scope, placement
        super().__init__(helpers, Holder(self.scope, file, file.fresh("model", "net", "network", "keras_model") + "."))
        self.frames, self.name = self.facts.frames_of[self.scope], file.fresh("Model", "Net", "Network")
        self.creators = self._with_their_containers([unit for unit in units if not unit.moved])
        self._add_listings()
        self._hold_names()
        self.lift(units)
        sources = [*(unit.statement for unit in self.creators), *self.sources]
        if not sources:
            raise NeedsStore
        self.position = placement.hoisted(file, self._earliest(sources))
        self.tests: list[ast.expr] = []
        self._check_move(sources)
        self.call: Stage | None = None
        self.methods: list[Line] = []

    @property
    def occupied(self) -> set[ast.AST]:
        return {self.position}

    @property
    def _evaluated(self) -> list[ast.AST]:
        """All that the constructor holds."""
        made = self.construction
        return [
            *(unit.statement for unit in self.creators),
            *made.statements,
            *made.expressions,
            *made.headers,
            *self.tests,
        ]

    def make_room(self, steps: Steps) -> None:
        """No step is defined before the model."""
        for routine in (routine for routine in (*steps.all, *steps.stages) if routine.scope is self.scope):
            if routine.position and routine.position.lineno < self.position.lineno:
                if self.position not in self.file.block_of(routine.position) or routine.above:
                    raise NeedsStore
                routine.position = self.position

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
            for read in outer:
                last = max(v.statement.lineno for _, v, _ in writes if v in read.writers or not v.excludes(read.visit))
                foreign = any(self.units.unit_of(writer) not in self.creators for writer in read.writers)
                visible = isinstance(read.expr, ast.Name) and sees(read.visit.frame, read.cell.owner)
                if foreign or not visible or max(writer.statement.lineno for writer in read.writers) < last:
                    raise NeedsStore
            statement = self.units.unit_of(writes[-1][1]).statement  # type: ignore[union-attr]
            member = Member(self.holder.fresh(name), held, statement, values=[(v.frame, c) for _, v, c in writes])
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
        roots = (*self.construction.statements, *self.construction.expressions, *self.construction.headers)
        reads = (read for root in roots for node in ast.walk(root) for read in self.facts.reads_of.get(node, ()))
        helpers = [s for helper in self.helpers.classes.values() for s in helper.reads_from_outside()]
        writers = [w.statement for read in (*reads, *helpers) for w in read.writers if w.frame.scope is self.scope]
        writers += [helper for helper in self.helpers.classes if self.file.parents.get(helper) is self.scope]  # type: ignore[misc]
        first = min(sources, key=lambda statement: statement.lineno)
        own = [w for w in writers if w.lineno > first.lineno and not self.units.is_moved(self.facts.visits_of[w][0])]
        chosen = [source for source in sources if self._blocks_around(source) != self._blocks_around(first)]
        return [first, *(unit.statement for unit in self.creators), *chosen, *own]

    def _blocks_around(self, statement: ast.stmt) -> list[tuple[ast.AST, bool]]:
        """The blocks that decide whether it runs, each with whether it lies in the first branch."""
        pairs = pairwise(self.file.ancestors(statement))
        return [
            (outer, inner in getattr(outer, "body", ())) for inner, outer in pairs if not isinstance(outer, ast.With)
        ]

    def _check_move(self, sources: list[ast.stmt]) -> None:
        """Everything is now made at one place. Nothing between there and where it stood may notice."""
        around = self._blocks_around(self.position)
        for source in sources:
            choices = [outer for outer, _ in self._blocks_around(source)[: -len(around)]]
            if self._blocks_around(source)[-len(around) :] != around or source in self.units.pinned:
                raise NeedsStore
            for choice in choices:
                if not isinstance(choice, ast.If) or any(v.impure or v.callees for v in self.facts.visits_of[choice]):
                    raise NeedsStore
                self.tests.append(choice.test)
        needed = {node for root in self._evaluated for node in ast.walk(root)}
        tested = (read for test in self.tests for node in ast.walk(test) for read in self.facts.reads_of.get(node, ()))
        if any(read.nodes or not self.is_given(read) for read in tested):
            raise NeedsStore
        own = {visit for unit in self.creators for top in unit.visits for visit in top.subtree}
        acts = any(visit.impure for visit in own) or bool(self.helpers.classes)
        for end_visit in self.facts.visits_of[self.position]:
            frame = end_visit.frame
            start = min((v.order for s in sources for v in self.facts.visits_of[s] if v.frame is frame), default=0)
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

    def write(self) -> None:
        file, made = self.file, self.construction
        names = {expr: code for expr, code in self.holder.as_self().items() if isinstance(expr, ast.Name)}
        # A loop goes over the layers now, and in the constructor over what it made them from.
        as_written = {*self.lifter.callees, *self.lifter.layer_lists}
        made.overrides.update({expr: code for expr, code in names.items() if expr not in as_written})
        made.statements.update(creators := [unit.statement for unit in self.creators])
        made.removed.update(creators)
        around = set(file.ancestors(self.position)) - {self.position}
        tops = [
            s
            for outer in around
            for s in _statements_of(outer)
            if s not in around and self.scope in file.ancestors(outer)
        ]
        body = [*lines("super().__init__()"), *made.write(sorted(tops, key=lambda top: (top.lineno, top.col_offset)))]
        for statement in creators:
            file.edit_statement(statement, space_above)
        parameters = self.local_names(self._evaluated)
        start = block(f"def __init__({', '.join(['self', *parameters])}):", body)
        definition = block(f"class {self.name}({file.keras}.Model):", [start, *self.methods])
        instance = lines(f"{self.holder.prefix[:-1]} = {self.name}({', '.join(parameters)})")
        top = next(outer for outer in file.ancestors(self.position) if file.parents.get(outer) is file.tree)
        nested = any(self.scope in file.ancestors(helper) for helper in self.helpers.classes)
        if isinstance(self.scope, ast.Module) or nested or not isinstance(top, ast.stmt):
            gap = [BLANK] * (1 + isinstance(self.scope, ast.Module))
            file.insert_after(self.position, lambda: [*gap, definition, *gap, *instance], first=True)
        else:
            file.insert_before(top, lambda: [BLANK, BLANK, definition, BLANK, BLANK])
            file.insert_after(self.position, lambda: [BLANK, *instance], first=True)


def _statements_of(node: ast.AST) -> list[ast.stmt]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)]
