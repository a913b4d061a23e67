"""The steps and stages of a model class become its methods, unless they need a local of the method that built them."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Frame, Instance
from tfmigrate.analysis.tensorflow.program_index import argument
from tfmigrate.transforms.native.binding.bindings import Usage
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Routine, Step
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.value_paths import receiver_name


def choose_methods(placement: Placement, lifted: set[ast.AST]) -> None:
    steps = placement.steps
    for routine in (*steps.stages, *steps.all):
        file = placement.files[routine.frame.path]
        in_class = isinstance(routine.frame.receiver, Instance) and isinstance(
            file.parents.get(routine.scope), ast.ClassDef
        )
        stages = routine.stages if isinstance(routine, Step) else []
        closures = any(stage.scope is routine.scope and not stage.is_method for stage in stages)
        # A parameter's default is evaluated with the class, where there is no object yet.
        inputs = routine.inputs if isinstance(routine, Step) else []
        in_class &= all(is_fixed(one, placement) for one in inputs if one.has_default)
        if in_class and not routine.above and not closures and not any(_locals_read(routine, placement, lifted)):
            routine.is_method = all(placement.reaches_through_self(routine, stage) for stage in stages)


def _locals_read(routine: Routine, placement: Placement, lifted: set[ast.AST]) -> Iterator[bool]:
    bindings, outside = placement.bindings, placement.outside(routine)
    parts = dict.fromkeys(part for unit in routine.own_units for part in bindings.with_guards(unit, outside))
    pieces: list[tuple[list[ast.AST], Usage]] = [(bindings.roots(part), bindings.usage(part)) for part in parts]
    if isinstance(routine, Step):
        pieces.append(([leaf.expr for leaf in routine.leaves], routine.usage))
    own = receiver_name(routine.scope)
    yield any(
        unit.rate and isinstance(unit.statement, ast.Assign) and isinstance(unit.statement.targets[0], ast.Name)
        for unit in parts
    )
    for roots, usage in pieces:
        yield bool(usage.helpers) or usage.has_snapshots
        replaced = {node for expr in usage.overrides for node in ast.walk(expr)} | lifted
        yield any(
            code.partition(".")[0] != own for code in usage.overrides.values() if "." in code and code[0] not in "[{"
        )
        for node in (node for root in roots for node in ast.walk(root) if node not in replaced):
            for read in placement.facts.reads_of.get(node, ()) if isinstance(node, ast.Name) else ():
                local = isinstance(read.cell.owner, Frame) and read.cell.owner.scope is routine.scope
                yield (
                    local
                    and read.cell.name not in (own, *usage.defines)
                    and not placement.units.reads_moved(read)
                    and not any(
                        unit and unit.moved and not unit.rate for unit in map(placement.units.unit_of, read.writers)
                    )
                )


def is_fixed(one: Input, placement: Placement) -> bool:
    """Whether the input's spec can be written where the class is defined."""
    call = one.node.expr
    if not one.is_placeholder or not isinstance(call, ast.Call) or one.is_sparse:
        return False
    if any(node.expr is not call for node in one.nodes):
        return False
    if one.has_default and not isinstance(argument(call, 0, "input"), ast.Constant):
        return False
    names = [
        node
        for value in (*call.args, *(k.value for k in call.keywords if k.arg != "name"))
        for node in ast.walk(value)
        if isinstance(node, ast.Name)
    ]
    return all(ast.unparse(name) == placement.files[one.node.visit.frame.path].tf for name in names)
