"""Puts the owners of one program together, and checks that nothing in it depends on a graph's lists or names."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Instance, Kind, Node, nodes_in
from tfmigrate.analysis.tensorflow.names import support_names
from tfmigrate.analysis.tensorflow.names.source import source_in
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.transforms.native.keras_model import variables
from tfmigrate.transforms.native.keras_model.helpers import Helpers
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.lifting import state_events
from tfmigrate.transforms.native.keras_model.models import ClassModel, ScriptModel, holds_state
from tfmigrate.transforms.native.keras_model.training import Training
from tfmigrate.transforms.native.planning.effects import OPTIMIZING, Effects
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routines import Stage
from tfmigrate.transforms.native.proofs.creation_order import Building
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.state.optimizers import Optimizers
from tfmigrate.transforms.native.writing.definitions import Definitions, Style

_WIDE_TYPES = ("float64", "double", "float16", "complex")
_SCOPES = ("variable_scope", "name_scope")


class KerasModelState:
    @staticmethod
    def check(facts: ProgramIndex) -> None:
        """The quick reasons against."""
        selecting, assigning = facts.events(actions.SELECT), any("assign" in n.op for n in facts.of_kind(Kind.EFFECT))
        naming = [event for event in facts.events(actions.NAME, actions.OP) if event.nodes[0].kind is Kind.VARIABLE]
        keyed = any(
            node.kind is Kind.VARIABLE for event in facts.events(actions.KEY, actions.EQUALITY) for node in event.nodes
        )
        if facts.seeds_python and any(node.op != "Variable" for node in facts.of_kind(Kind.VARIABLE)):
            raise NeedsStore
        if facts.lists_optimizer_state:
            raise NeedsStore
        if facts.events(actions.NEEDS_STORE, actions.GATHER) or keyed or naming or (selecting and assigning):
            raise NeedsStore
        # It turns the variables that it is given into tensors, which the analysis does not follow.
        functions = (function.node for trace in facts.traces for function in trace.functions)
        if any("custom_gradient" in ast.unparse(d) for f in functions for d in getattr(f, "decorator_list", ())):
            raise NeedsStore
        if any(node in run.fetched for run in facts.runs for event in selecting for node in event.nodes):
            raise NeedsStore

    def __init__(self, placement: Placement, effects: Effects, optimizers: Optimizers) -> None:
        self.placement, self.optimizers, self.steps = placement, optimizers, placement.steps
        self.facts, self.files, self.units = placement.facts, placement.files, placement.units
        if optimizers.traced or any(node.op in OPTIMIZING and node.expr in effects.deferred for node in effects.nodes):
            raise NeedsStore
        variables.guard_uses(self.facts, self.files, placement.bindings.fetched_expressions)
        variables.rewrite_constructors(self.facts, self.files)
        self.helpers = Helpers(self.facts, self.files)
        self.scripts: list[ScriptModel] = []
        self.classes: list[ClassModel] = []
        shared: dict[ast.AST, set[str]] = {}
        for scope in self.units.homes:
            units = sorted(
                (u for u in self.units.by_statement.values() if u.scope is scope and self._concerns(u)),
                key=lambda u: u.order,
            )
            if units and isinstance(units[0].visits[0].frame.receiver, Instance):
                self.classes.append(ClassModel(placement, self.helpers, units, shared))
            elif units:
                self.scripts.append(ScriptModel(placement, self.helpers, units))
        self._check_plain_objects()
        self.holders = [owner.holder for owner in (*self.scripts, *self.classes)]
        self.owners = self._owners()
        self.training = Training(self.steps, optimizers, self.holders)
        self.training.rewrite_selections()
        for file in self.files.values():
            for expr in file.unwrapped_variables:
                file.replace(expr, "{0:atom}.value", expr)
        self._check_calls()

    @property
    def form(self) -> int:
        return 3 if self.classes else 2 if self.helpers.classes else 1

    def _concerns(self, unit: Unit) -> bool:
        if unit.statement in self.units.pinned and any(
            self.units.unit_of(n.visit) is unit for n in unit.made if n.kind in (Kind.VARIABLE, Kind.LAYER)
        ):
            raise NeedsStore
        stateful = holds_state(unit) or bool(state_events(unit.visits))
        return stateful and not self.units.is_open(unit.statement)

    def _check_plain_objects(self) -> None:
        """Keras does not look for variables inside an object that is no layer."""
        layers = {instance for model in self.classes for instance in model.instances}
        for write in self.facts.writes:
            plain = isinstance(write.cell.owner, Instance) and write.cell.owner not in layers
            if (
                plain
                and write.target
                and any(node.kind in (Kind.VARIABLE, Kind.LAYER) for node in nodes_in(write.value))
            ):
                raise NeedsStore

    def _owners(self) -> dict[Node, str]:
        found = {v: f"{holder.owner}.{m.name}" for holder in self.holders for m in holder.members for v in m.variables}
        inner = {variable for helper in self.helpers.classes.values() for variable in helper.holder.variables}
        for variable in self.facts.of_kind(Kind.VARIABLE):
            made_in = (outer.frame.scope for outer in variable.visit.ancestors())
            lost = (
                any(scope in self.helpers.classes for scope in made_in)
                and variable not in inner
                and not variable.facts.layer
            )
            if variable not in found or lost:
                raise NeedsStore
        return found

    def _check_calls(self) -> None:
        """Calling a Keras layer casts floats to 32 bits, and a helper's class needs the shapes of what it is given."""
        inputs = self.steps.inputs.all
        wide = any(
            word in file.text and word in ast.unparse(file.tree)
            for file in self.files.values()
            if file.path in self.facts.modules.with_tensorflow
            for word in _WIDE_TYPES
        )
        called = any(member.is_layer for holder in self.holders for member in holder.members)
        self.may_call = not wide and all(one.is_ranked and not one.is_sparse for one in inputs)
        if (wide and called) or (self.helpers.classes and not self.may_call):
            raise NeedsStore

    def needs_building(self) -> bool:
        """Layers make their weights when first called, which is too late for a checkpoint."""
        return bool(self.facts.of_kind(Kind.SAVER))

    @property
    def lifted(self) -> set[ast.AST]:
        """The code that now runs once, in a constructor, and the names that now stand for attributes."""
        helpers = list(self.helpers.classes.values())
        holders = [*self.holders, *(helper.holder for helper in helpers)]
        roots = [
            *(root for holder in holders for root in holder.arguments),
            *(s for helper in helpers for s in helper.static),
        ]
        return {
            *(node for root in roots for node in ast.walk(root)),
            *(use for holder in holders for use in holder.uses),
        }

    def finish_plan(self, building: Building) -> None:
        for model in self.scripts:
            for routine in (*self.steps.all, *self.steps.stages):
                if (
                    routine.scope is model.scope
                    and routine.position
                    and routine.position.lineno < model.position.lineno
                ):
                    if model.position not in model.file.block_of(routine.position) or routine.above:
                        raise NeedsStore
                    routine.position = model.position
            model.call = next((stage for stage in self.steps.stages if self._can_be_call(model, stage)), None)
            if model.call:
                model.call.is_call = True

    def _can_be_call(self, model: ScriptModel, stage: Stage) -> bool:
        bindings = self.steps.bindings
        parts = [part for unit in stage.units for part in bindings.with_guards(unit, self.placement.outside(stage))]
        usages = [bindings.usage(part) for part in parts]
        inside = {node for unit in stage.units for node in ast.walk(unit.statement)}
        first = all(stage is step.items[0] for step in self.steps.all if stage in step.items)
        inputs = [one for usage in usages for one in usage.inputs]
        plain = all(
            one.name not in ("mask", "training", "self") and not one.node.nested and not one.has_default
            for one in inputs
        )
        headers: list[ast.AST] = [getattr(part.statement, "test", part.statement) for part in parts]
        helpers = any(usage.helpers for usage in usages) or any(
            v.impure for u in stage.units for top in u.visits for v in top.subtree
        )
        specs = any(
            read.cell in bindings.inputs.renamed and read.expr not in {e for u in usages for e in u.overrides}
            for n in inside
            for read in self.facts.reads_of.get(n, ())
        )
        own = stage.scope is model.scope and bool(inside & model.holder.uses.keys()) and not model.local_names(headers)
        return (
            own
            and first
            and plain
            and bool(inputs)
            and self.may_call
            and not helpers
            and not specs
            and not stage.units[0].has_effect
        )

    def rewrite(self) -> Style:
        for visit in {visit.statement: visit for visit in self.facts.visits}.values():
            file, statement = self.files[visit.frame.path], visit.statement
            if (
                any(event.action is actions.START_REUSE for event in visit.events)
                and visit.frame.scope not in self.helpers.classes
            ):
                file.delete(statement)
            items = statement.items if isinstance(statement, ast.With) else []
            for item in (item for item in items if self.facts.callee(item.context_expr) in _SCOPES):
                creates = state_events(self.facts.visits_of[statement]) or any(
                    n.kind in (Kind.VARIABLE, Kind.LAYER) for n in below(visit, "made")
                )
                if statement in self.units.by_statement and (
                    creates or self.facts.callee(item.context_expr) == "variable_scope"
                ):
                    file.dropped_scopes.add(item.context_expr)
        self.training.rewrite_optimizers()
        calls = {model.call: model for model in self.scripts if model.call}
        in_call = {expr: code for model in calls.values() for expr, code in model.holder.as_self().items()}
        return Style(False, in_call, self.training.taped, {stage: model.holder.owner for stage, model in calls.items()})

    def write(self, definitions: Definitions) -> None:
        self.training.rewrite_savers()
        self.helpers.finish()
        for script in self.scripts:
            script.write(definitions.stage(script.call) if script.call else [])
        for owner in self.classes:
            owner.write()

    def vacated(self) -> None:
        for model in self.scripts:
            model.file.gone.update(unit.statement for unit in model.creators)
        for owner in self.classes:
            owner.file.kept.update(member.statement for member in owner.holder.members)

    @property
    def occupied(self) -> set[ast.AST]:
        return {model.position for model in self.scripts}

    @staticmethod
    def check_result(texts: dict[str, str]) -> None:
        """Code that nothing calls may still name what only the store offers."""
        for text in texts.values():
            names = {reference.name for reference in source_in(text).references.values()}
            if names & support_names.NEEDS_STORE - {"tensorflow.Variable", "tensorflow.name_scope"}:
                raise NeedsStore
