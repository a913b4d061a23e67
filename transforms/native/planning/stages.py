"""Moves what several steps share into functions of its own."""

import ast
from collections import defaultdict
from collections.abc import Callable

from tfmigrate.analysis.tensorflow.domain.values import Kind
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.transforms.native.planning.routines import Stage, Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.choices import KeepWhole
from tfmigrate.transforms.native.slicing.units import Unit

# Anything shorter reads better repeated.
_FEWEST_LINES = 3
_MOST_PARTS = 3


def refuse_scattering(steps: Steps) -> None:
    """An `if` whose parts lie in several stages would be repeated in each."""
    holders: dict[ast.AST, set[Stage]] = defaultdict(set)
    for stage in steps.stages:
        for guard in (guard for unit in stage.units for guard in steps.bindings.guards(unit)):
            if isinstance(guard.statement, ast.If) and guard.statement not in steps.units.pinned:
                holders[guard.statement].add(stage)
    for block in (block for block, stages in holders.items() if len(stages) >= _MOST_PARTS):
        raise KeepWhole(block)


def share(steps: list[Step], must_be_shared: Callable[[list[Unit], bool], bool]) -> list[Stage]:
    """`must_be_shared` is asked of a group of units, and whether several steps hold it."""
    users: dict[Unit, list[Step]] = defaultdict(list)
    for step in steps:
        for unit in step.own_units:
            users[unit].append(step)
    groups: list[list[Unit]] = []
    grouped: set[Unit] = set()
    for step in steps:
        previous = None
        for unit in step.own_units:
            if unit not in grouped:
                grouped.add(unit)
                if previous and groups[-1][-1] is previous and _joins(previous, unit, users):
                    groups[-1].append(unit)
                else:
                    groups.append([unit])
            previous = unit
    stages = []
    for group in groups:
        holders = users[group[0]]
        foreign = any(step.scope is not group[0].scope for step in holders)
        lines = sum((unit.statement.end_lineno or 0) - unit.statement.lineno + 1 for unit in group)
        worthwhile = len(holders) > 1 and not group[0].has_effect and _is_long(group, lines)
        if foreign or worthwhile or must_be_shared(group, len(holders) > 1):
            stages.append(Stage(holders[0].frames[group[0].scope], [*group]))
            for step in holders:
                start = step.items.index(group[0])
                step.items[start : start + len(group)] = [stages[-1]]
    return stages


def take_in_what_precedes(steps: Steps) -> None:
    """A stage that always follows the same lines starts with them, and so takes inputs rather than their results."""
    for stage in list(steps.stages):
        users = [step for step in steps.all if stage in step.items]
        while not stage.units[-1].has_effect and len(users) > 1 and (item := _always_before(stage, users, steps)):
            for step in users:
                step.items.remove(item)
            others = (routine for routine in (*steps.all, *steps.stages) if item in routine.items)
            if isinstance(item, Stage) and not any(True for _ in others):
                steps.stages.remove(item)
                stage.items[:0] = item.items
            else:
                stage.items.insert(0, item)


def _always_before(stage: Stage, users: list[Step], steps: Steps) -> Unit | Stage | None:
    items = {step.items[index - 1] if (index := step.items.index(stage)) else None for step in users}
    item = items.pop() if len(items) == 1 else None
    units = [*(item.units if isinstance(item, Stage) else [item]), *stage.units] if item else []
    guards = (guard for unit in units for guard in steps.bindings.guards(unit))
    is_certain = all(isinstance(guard.statement, ast.With) or is_main_guard(guard.statement) for guard in guards)
    return item if is_certain and all(unit.scope is stage.scope and not unit.has_effect for unit in units) else None


def _is_long(group: list[Unit], lines: int) -> bool:
    """Two short lines are worth a function only as the forward pass."""
    has_weights = any(source.kind is Kind.VARIABLE for unit in group for node in unit.made for source in node.inputs)
    return lines >= _FEWEST_LINES or (len(group) > 1 and has_weights)


def _joins(previous: Unit, unit: Unit, users: dict[Unit, list[Step]]) -> bool:
    alike = previous.scope is unit.scope and users[previous] == users[unit] and previous.has_effect == unit.has_effect
    return alike and all(step.items.index(previous) + 1 == step.items.index(unit) for step in users[unit])
