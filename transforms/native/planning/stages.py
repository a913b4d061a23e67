"""Moves what several steps share into functions of its own."""

import ast
from collections import defaultdict
from collections.abc import Callable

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
        worthwhile = len(holders) > 1 and (lines >= _FEWEST_LINES or len(group) > 1) and not group[0].has_effect
        if foreign or worthwhile or must_be_shared(group, len(holders) > 1):
            stages.append(Stage(holders[0].frames[group[0].scope], [*group]))
            for step in holders:
                start = step.items.index(group[0])
                step.items[start : start + len(group)] = [stages[-1]]
    return stages


def _joins(previous: Unit, unit: Unit, users: dict[Unit, list[Step]]) -> bool:
    alike = previous.scope is unit.scope and users[previous] == users[unit] and previous.has_effect == unit.has_effect
    return alike and all(step.items.index(previous) + 1 == step.items.index(unit) for step in users[unit])
