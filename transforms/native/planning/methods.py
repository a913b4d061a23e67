"""The steps and stages of a model class become its methods, and the builder's locals that they read, attributes."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Frame, Instance
from tfmigrate.analysis.tensorflow.program_index import argument
from tfmigrate.transforms.native.binding.bindings import Usage
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Routine, Step
from tfmigrate.transforms.native.slicing.inputs import Input, default_of
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


def choose_methods(placement: Placement, lifted: set[ast.AST]) -> None:
    """What is `lifted` stands in a constructor now, or is an attribute already."""
    attributes = placement.bindings.attributes
    attributes.staying = lifted
    for routine in (*sorted(placement.steps.stages, key=lambda stage: len(stage.stages)), *placement.steps.all):
        if not _may_be_method(routine, placement):
            continue
        pieces = _pieces(routine, placement)
        names = dict.fromkeys(name for piece in pieces for name in _locals_read(routine, *piece, placement, lifted))
        if not all(attributes.can_keep(routine.scope, name) for name in names):
            continue
        routine.is_method = True
        for name in names:
            code = f"{receiver_name(routine.scope)}.{attributes.of_local(routine.scope, name)}"
            for overrides in (usage.overrides for _, usage in pieces):
                overrides.update({e: code + old[len(name) :] for e, old in overrides.items() if root_name(old) == name})


def root_name(code: str) -> str:
    """The name that a path of attributes and keys starts from."""
    return re.split(r"\W", code)[0]


def _may_be_method(routine: Routine, placement: Placement) -> bool:
    holder = placement.files[routine.frame.path].parents.get(routine.scope)
    if not isinstance(routine.frame.receiver, Instance) or not isinstance(holder, ast.ClassDef):
        return False
    stages, inputs = routine.stages, routine.inputs if isinstance(routine, Step) else []
    # A parameter's default is evaluated with the class, where there is no object yet.
    defaults = (one.is_placeholder and default_of(one.node) for one in inputs if one.has_default)
    return (
        placement.bindings.attributes.runs_once(routine.scope)
        and not (isinstance(routine, Step) and routine.above)
        and all(isinstance(default, ast.Constant) for default in defaults)
        and all(stage.is_method or stage.scope is not routine.scope for stage in stages)
        and all(placement.reaches_through_self(routine, stage) for stage in stages)
    )


def _pieces(routine: Routine, placement: Placement) -> list[tuple[list[ast.AST], Usage]]:
    bindings, outside = placement.bindings, placement.outside(routine)
    pieces: list[tuple[list[ast.AST], Usage]] = []
    for part in dict.fromkeys(part for unit in routine.own_units for part in bindings.with_guards(unit, outside)):
        usage, optimizer = bindings.usage(part), getattr(part.statement, "targets", []) if part.rate else []
        pieces.append(([*bindings.roots(part), *optimizer, *usage.helpers], usage))
    if isinstance(routine, Step):
        pieces.append(([leaf.expr for leaf in routine.leaves], routine.usage))
    return pieces


def _locals_read(
    routine: Routine, roots: list[ast.AST], usage: Usage, placement: Placement, lifted: set[ast.AST]
) -> Iterator[str]:
    """The builder's locals that a piece of code finds where the host left them."""
    units, bindings, own = placement.units, placement.bindings, receiver_name(routine.scope)
    in_step = {own, *usage.defines, *usage.uses, *(one.name for one in usage.inputs)}
    for name in map(root_name, usage.overrides.values()):
        if name not in in_step and (cell := routine.frame.cells.get(name)) and cell.writes:
            yield name
    replaced = {node for expr in usage.overrides for node in ast.walk(expr)} | lifted
    for node in (node for root in roots for node in ast.walk(root) if node not in replaced):
        if isinstance(node, ast.Name) and node in roots and isinstance(node.ctx, ast.Store):
            yield node.id
        for read in placement.facts.reads_of.get(node, ()) if isinstance(node, ast.Name) else ():
            is_local = isinstance(read.cell.owner, Frame) and read.cell.owner.scope is routine.scope
            writers = [unit for unit in map(units.unit_of, read.writers) if unit and unit.scope is routine.scope]
            moved = any((u.moved and not u.rate) or u.statement in bindings.moved_helpers for u in writers)
            if is_local and read.cell.name not in (own, *usage.defines) and not moved and not units.reads_moved(read):
                yield read.cell.name


def is_fixed(one: Input, placement: Placement) -> bool:
    """Whether the input's spec can be written where the class is defined."""
    call = one.node.expr
    if not one.is_placeholder or not isinstance(call, ast.Call) or one.is_sparse or one.lists:
        return False
    if any(node.expr is not call for node in one.nodes):
        return False
    if one.has_default and not isinstance(argument(call, 0, "input"), ast.Constant):
        return False
    given = (*call.args, *(k.value for k in call.keywords if k.arg != "name"))
    names = (node.id for value in given for node in ast.walk(value) if isinstance(node, ast.Name))
    return all(name == placement.files[one.node.visit.frame.path].tf for name in names)
