"""Takes moved statements out of their old places, along with the blocks that this leaves empty."""

import ast
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind
from tfmigrate.transforms.editing.blocks import GAP, Line, Statement, remains
from tfmigrate.transforms.editing.program_files import File, unwrapped
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.writing.bodies import split_heading

_NAMED_BY_SCOPE = frozenset(
    {actions.CREATE, actions.REUSE, actions.START_REUSE, actions.NEEDS_STORE, actions.SELECT, actions.OPTIMIZE}
)


class MovedCodeRemoval:
    def __init__(self, bindings: Bindings, occupied: set[ast.AST]) -> None:
        """`occupied` holds the statements that a new function is written beside."""
        self.bindings, self.units, self.files, self.facts = bindings, bindings.units, bindings.files, bindings.facts
        self.occupied = occupied
        self.emptied: set[ast.AST] = set()
        for unit in sorted(self.units.by_statement.values(), key=lambda unit: unit.order, reverse=True):
            if self._is_emptied(unit):
                self.emptied.add(unit.statement)
                self.files[unit.path].gone.add(unit.statement)

    def _leaves(self, file: File, statement: ast.stmt) -> bool:
        unit = self.units.by_statement.get(statement)
        moved = bool(unit and unit.moved and not unit.copied) or statement in self.bindings.moved_helpers
        return (moved or statement in file.gone) and statement not in file.kept and statement not in self.occupied

    def _is_emptied(self, unit: Unit) -> bool:
        statement, file = unit.statement, self.files[unit.path]
        if (
            not isinstance(statement, ast.If | ast.With)
            or not self.units.is_open(statement)
            or statement in file.dissolved
        ):
            return False
        inner = [*statement.body, *getattr(statement, "orelse", ())]
        acts = any(visit.impure or visit.runs for visit in unit.visits)
        return all(self._leaves(file, child) for child in inner) and not acts and not self._binds_for_others(unit)

    def _binds_for_others(self, unit: Unit) -> bool:
        """`with ... as scope`, where the name is used after the block."""
        inside = {inner for visit in unit.visits for inner in visit.subtree}
        cells = {write.cell for visit in unit.visits for write in visit.writes}
        reads = (
            read for visit in self.facts.visits if visit not in inside for read in visit.reads if read.cell in cells
        )
        return bool(cells) and any(read.writers & set(unit.visits) for read in reads)

    def unwrap_idle_scopes(self) -> None:
        """A scope that no longer has anything to name is left out where it stood."""
        for unit in self.units.by_statement.values():
            statement, file = unit.statement, self.files[unit.path]
            if not isinstance(statement, ast.With) or not self.units.is_open(statement) or statement in self.emptied:
                continue
            managers = [self.facts.nodes_at(item.context_expr) for item in statement.items]
            nodes = [node for options in managers for node in options]
            if not all(managers) or not all(node.kind is Kind.SCOPE and node.op != "as_default" for node in nodes):
                continue
            staying = [inner for visit in unit.visits for inner in visit.subtree[1:] if not self.units.is_moved(inner)]
            names = any(event.action in _NAMED_BY_SCOPE for visit in staying for event in visit.events)
            names |= any(
                node.kind is Kind.OPTIMIZER for visit in unit.visits for inner in visit.subtree for node in inner.made
            )
            dropped = all(item.context_expr in file.dropped_scopes for item in statement.items)
            ordering = any(node and node.op == "control_dependencies" for node in nodes)
            used = self._binds_for_others(unit) or any(
                read.writers & set(unit.visits) for v in staying for read in v.reads
            )
            # A builder that is called here is traced here.
            builds = any(frame.scope in self.units.homes for visit in staying for frame in visit.callees)
            runs = builds or any(visit.runs for visit in staying)
            placed = any(node and node.op == "device" for node in nodes)
            if dropped or ordering or not (names or used or runs or placed):
                file.gone.update(statement.items)
                file.edit_statement(statement, unwrapped)

    def remove(self, carried: set[ast.AST]) -> None:
        """`carried` holds the blocks whose leading comments now stand in a generated function."""
        for unit in self.units.moved:
            if not unit.copied:
                self.files[unit.path].edit_statement(unit.statement, remains if unit.dropped else space_above)
        for helper, path in self.bindings.moved_helpers.items():
            self.files[path].edit_statement(helper, space_above)
        for unit in self.units.by_statement.values():
            statement, file = unit.statement, self.files[unit.path]
            if statement in self.emptied:
                file.edit_statement(statement, _other_comments if statement in carried else remains)
            elif (
                isinstance(statement, ast.If)
                and statement.orelse
                and self.units.is_open(statement)
                and all(self._leaves(file, child) for child in statement.orelse)
            ):
                file.edit(statement, _without_else)


def space_above(statement: Statement) -> list[Line]:
    heading, own = split_heading(statement.leading_lines)
    return [*heading] if heading else [GAP for line in own[:1] if not line.comment]


def _other_comments(statement: Statement) -> list[Line]:
    return [*space_above(statement), *remains(statement.with_changes(leading_lines=()))]


def _without_else(statement: Any) -> Any:
    comments = [line for line in remains(statement.orelse) if isinstance(line, cst.EmptyLine) and line.comment]
    body = statement.body
    kept = body.with_changes(footer=[*body.footer, *comments]) if isinstance(body, cst.IndentedBlock) else body
    return statement.with_changes(body=kept, orelse=None)
