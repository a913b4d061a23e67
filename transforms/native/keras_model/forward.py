"""The forward pass, which several steps share, becomes the model's `call`."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Instance, Kind, nodes_in
from tfmigrate.transforms.native.binding.attributes import root_of
from tfmigrate.transforms.native.keras_model.classes import Classes
from tfmigrate.transforms.native.keras_model.holders import STATE, variables_of
from tfmigrate.transforms.native.keras_model.scripts import ScriptModel
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Stage
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.units import Unit


def is_forward(units: list[Unit]) -> bool:
    """Whether they take inputs to weights."""
    sources = {source.kind for unit in units for node in unit.made for source in node.inputs}
    return {Kind.VARIABLE, Kind.INPUT} <= sources and not units[0].has_effect


def _suits_keras(one: Input) -> bool:
    return one.name not in ("mask", "training", "self") and not one.node.nested and not one.has_default


def name_calls(steps: Steps, classes: Classes, may_call: bool) -> None:
    """For the author's classes. Keras's `__call__` is used where it would pass the arguments on as they are."""
    named: set[object] = set()
    for stage in sorted(steps.stages, key=lambda stage: (len(stage.stages), stage.units[0].visits[0].order)):
        root, first = root_of(stage.frame.receiver), all(stage is s.items[0] for s in steps.all if stage in s.items)
        if root in named or root not in classes.roots or not stage.is_method or not is_forward(stage.units):
            continue
        used = classes.attributes.used(root)
        if first and "__call__" not in used:
            named.add(root)
            inputs = (one for unit in stage.units for one in steps.bindings.usage(unit).inputs)
            plain = not any(node.nested or "distributions" in node.op for unit in stage.units for node in unit.made)
            suits = may_call and plain and all(map(_suits_keras, inputs)) and "name" not in used
            stage.name, stage.is_callable = "call", suits and not _grows_later(stage, steps)


def _grows_later(stage: Stage, steps: Steps) -> bool:
    """Keras lets no weight or layer be added to an object that has been called."""
    facts, users = steps.facts, [step for step in steps.all if stage in step.stages]
    traced = (at for step in users if step.traced_at_once and step.position for at in facts.visits_of[step.position])
    calls = [
        *((at, at.ends[0]) for at in traced),
        *((run.visit, run.visit.order) for step in users for run in step.runs),
    ]
    for owner in {frame.receiver for frame in facts.frames_of[stage.scope] if isinstance(frame.receiver, Instance)}:
        own = (
            node.visit
            for node in facts.of_kind(*STATE)
            if any(v.frame.receiver is owner for v in node.visit.ancestors())
        )
        given = (
            write.visit for write in facts.writes if write.cell.owner is owner and variables_of(nodes_in(write.value))
        )
        for made in (*own, *given):
            if any(at.trace is made.trace and owner.made_by.order < time <= made.order for at, time in calls):
                return True
    return False


def can_be_call(model: ScriptModel, stage: Stage, placement: Placement) -> bool:
    """For a script's model, whose class sees less than the script's own functions do."""
    bindings, facts = placement.bindings, placement.facts
    parts = [part for unit in stage.units for part in bindings.with_guards(unit, placement.outside(stage))]
    usages = [bindings.usage(part) for part in parts]
    inside = {node for unit in stage.units for node in ast.walk(unit.statement)}
    if (
        stage.scope is not model.holder.scope
        or not inside & model.holder.uses.keys()
        or stage.units[0].has_effect
        or stage.stages
    ):
        return False
    # Only the builder's own function has a name for the model.
    users = [step for step in placement.steps.all if stage in step.stages]
    inputs = [one for usage in usages for one in usage.inputs]
    replaced = {expr for usage in usages for expr in usage.overrides}
    reads = (read for node in inside - replaced for read in facts.reads_of.get(node, ()))
    return (
        all(step.scope is stage.scope and (stage is step.items[0] or stage not in step.items) for step in users)
        and bool(inputs)
        and all(map(_suits_keras, inputs))
        and not any(usage.helpers for usage in usages)
        and not any(visit.impure for unit in stage.units for top in unit.visits for visit in top.subtree)
        and not any(read.cell in bindings.inputs.renamed for read in reads)
        and not model.local_names([getattr(part.statement, "test", part.statement) for part in parts])
    )
