"""Sums the planned steps up as an `Outline`."""

import ast
from functools import cache

from tfmigrate.analysis.tensorflow.domain.values import Run
from tfmigrate.core.outcome import Place
from tfmigrate.transforms.native.planning.outline import Call, Entry, Function, Outline, Statement
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit


def outline_of(steps: Steps) -> Outline:
    slicer, bindings = steps.slicer, steps.bindings

    @cache
    def statement(unit: Unit) -> Statement:
        line, column = unit.order
        return Statement(Place(unit.path, line), column, ast.unparse(unit.statement).partition("\n")[0])

    def entry(unit: Unit, step: Step) -> Entry:
        earlier = (
            needed
            for visit in step.visits
            if visit.statement is unit.statement
            for needed in slicer.needs(visit)
            if needed.order < visit.order
        )
        needs = frozenset(statement(slicer.unit(visit)) for visit in earlier)
        return Entry(statement(unit), needs, frozenset(one.name for one in bindings.usage(unit).inputs))

    def call(run: Run) -> Call:
        fed = frozenset(one.name for one in steps.inputs.surely_fed(run))
        return Call(Place(run.visit.frame.path, run.call.lineno), None if run.feed.is_open else fed)

    def function(step: Step) -> Function:
        assert step.position
        return Function(
            Place(step.frame.path, step.position.lineno),
            tuple(one.name for one in step.inputs),
            tuple(entry(unit, step) for unit in step.units),
            tuple(ast.unparse(leaf.expr) for leaf in step.leaves),
            tuple(map(call, step.runs)),
            frozenset(one.name for one in step.inputs if one.has_default),
            step.traced_at_once,
        )

    functions = tuple(map(function, steps.all))
    # A statement that is copied also stays where it was.
    moved = [unit for unit in steps.units.moved if not unit.copied]
    return Outline(functions, tuple(map(statement, moved)), frozenset(statement(u) for u in moved if u.dropped))
