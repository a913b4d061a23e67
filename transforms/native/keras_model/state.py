"""Gives each variable of a program to a Keras object, and checks that nothing depends on a graph's lists or names."""

import ast
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Instance, Kind, Node, flatten, members, upstream
from tfmigrate.analysis.tensorflow.names import support_names
from tfmigrate.analysis.tensorflow.names.source import source_in
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.core.outcome import SignatureChange
from tfmigrate.transforms.editing.blocks import BLANK
from tfmigrate.transforms.native.keras_model import forward, regularizers, scopes, stock_layers, variables
from tfmigrate.transforms.native.keras_model.checkpoint_names import CheckpointNames
from tfmigrate.transforms.native.keras_model.classes import Classes
from tfmigrate.transforms.native.keras_model.containers import guard_containers
from tfmigrate.transforms.native.keras_model.helpers import Helpers
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.in_place import InPlace, MethodState, on_object
from tfmigrate.transforms.native.keras_model.lifting import is_state, state_events
from tfmigrate.transforms.native.keras_model.owners import Owners
from tfmigrate.transforms.native.keras_model.scripts import ScriptModel, script_state
from tfmigrate.transforms.native.keras_model.training import Training
from tfmigrate.transforms.native.planning.effects import OPTIMIZING, Effects
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.proofs.creation_order import Building
from tfmigrate.transforms.native.proofs.summary_tags import needs_counting
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.state.optimizers import Optimizers
from tfmigrate.transforms.native.writing.definitions import Definitions, Style

_WIDE_TYPES = ("float64", "double", "float16", "complex")


class KerasModelState:
    @staticmethod
    def check(facts: ProgramIndex) -> None:
        """The quick reasons against."""
        selecting, assigning = facts.events(actions.SELECT), any("assign" in n.op for n in facts.of_kind(Kind.EFFECT))
        looks = facts.events(actions.KEY, actions.EQUALITY)
        if facts.seeds_python and any(node.op != "Variable" for node in facts.of_kind(Kind.VARIABLE)):
            raise NeedsStore
        if facts.lists_optimizer_state or (selecting and assigning):
            raise NeedsStore
        gathering = [event.expr for event in facts.events(actions.GATHER) if event.detail != regularizers.KEY]
        if facts.events(actions.NEEDS_STORE) or not all(_merges_all(facts, call) for call in gathering):
            raise NeedsStore
        if any(node.kind is Kind.VARIABLE for event in looks for node in event.nodes):
            raise NeedsStore
        # It turns the variables that it is given into tensors, which the analysis does not follow.
        functions = (function.node for trace in facts.traces for function in trace.functions)
        if any("custom_gradient" in ast.unparse(d) for f in functions for d in getattr(f, "decorator_list", ())):
            raise NeedsStore
        if any(node in run.fetched for run in facts.runs for event in selecting for node in event.nodes):
            raise NeedsStore
        variables.guard_lists(facts)

    def __init__(self, placement: Placement, effects: Effects, optimizers: Optimizers) -> None:
        self.placement, self.steps = placement, placement.steps
        self.facts, self.files, self.units = placement.facts, placement.files, placement.units
        if optimizers.traced or any(node.op in OPTIMIZING and node.expr in effects.deferred for node in effects.nodes):
            raise NeedsStore
        if any(needs_counting(self.facts, unit) for unit in self.units.moved):
            raise NeedsStore
        variables.guard_uses(self.facts, self.files, placement.bindings.fetched_expressions)
        variables.guard_assignments(placement.bindings.inputs)
        scopes.drop_scopes(self.units, self.files)
        variables.rewrite_constructors(self.facts, self.files)
        stock_layers.respell_stateless(self.facts, self.files)
        regularizers.rewrite_regularizers(self.facts, self.files)
        self.helpers, self.classes = Helpers(placement.bindings), Classes(placement)
        self.classes.add_makers()
        self.places: list[InPlace] = []
        self._forward: dict[ast.AST, Unit] = {}
        self._lift()
        self.scripts = [place for place in self.places if isinstance(place, ScriptModel)]
        self.classes.derive()
        guard_containers(self.classes)
        helpers = [helper.holder for helper in self.helpers.classes.values()]
        self.holders = [place.holder for place in self.places]
        owners = Owners(self.classes, self.holders, helpers)
        self.owners = owners.all()
        self._check_everything_is_held()
        self._check_draws_keep_their_order()
        self.training, self.names = Training(self.steps, optimizers, owners), CheckpointNames(owners, optimizers)
        self.training.rewrite_selections()
        regularizers.rewrite_readers(owners, self.files)
        for file in self.files.values():
            for expr in file.unwrapped_variables:
                file.replace(expr, "{0:atom}.value", expr)
        self._check_calls()

    @property
    def form(self) -> int:
        return 3 if self.classes.roots else 2 if self.helpers.classes else 1

    def _lift(self) -> None:
        homes = {scope: self._units_with_state(scope) for scope in self.units.homes}
        for scope, units in homes.items():
            frames = self.facts.frames_of[scope]
            if any(unit.moved for unit in units) and isinstance(frames[0].receiver, Instance):
                if not self.placement.bindings.attributes.runs_once(scope):
                    raise NeedsStore
                self.places.append(place := InPlace(self.helpers, on_object(self.helpers, frames[0])))
                place.lift(units)
                self.classes.add(frames[0].receiver)
        held = Owners(self.classes, [place.holder for place in self.places], []).all()
        for scope, units in homes.items():
            if units and not isinstance(self.facts.frames_of[scope][0].receiver, Instance):
                self.places += script_state(self.placement, self.helpers, units, held.keys())
        done: set[ast.AST] = set()
        while method := next((method for method in self.helpers.methods if method not in done), None):
            done.add(method)
            self.places.append(MethodState(self.helpers, method))
            self.classes.add(self.facts.frames_of[method][0].receiver)

    def _units_with_state(self, scope: ast.AST) -> list[Unit]:
        own = (unit for unit in self.units.by_statement.values() if unit.scope is scope)
        whole = (unit for unit in own if not self.units.is_open(unit.statement))
        found = (unit for unit in whole if any(map(is_state, unit.made)) or state_events(unit.visits))
        return sorted(found, key=lambda unit: unit.order)

    def _check_everything_is_held(self) -> None:
        """No step makes state any more, and Keras can find each variable that anything uses."""
        lifters = [place.lifter for place in self.places] + [helper.lifter for helper in self.helpers.classes.values()]
        sites = {site for lifter in lifters for site in lifter.sites}
        values = {node for lifter in lifters for node in lifter.construction.lifted}
        for event in self.facts.events(actions.CREATE, actions.REUSE):
            if not event.nodes[0].facts.layer:
                is_lifted = event.expr in sites or any(outer.frame.call in values for outer in event.visit.ancestors())
                if not is_lifted and (self.units.is_moved(event.visit) or event.action is actions.REUSE):
                    raise NeedsStore
        used = {source for node in self.facts.nodes if node.kind is not Kind.INITIALIZER for source in node.inputs}
        added = {call for helper in self.helpers.classes.values() for call in helper.added_weights}
        listed = {node for event in self.facts.events(actions.SELECT) for node in event.nodes}
        for variable in self.facts.of_kind(Kind.VARIABLE):
            frames = {outer.frame.scope for outer in (variable.facts.layer or variable).visit.ancestors()}
            helpers = (helper for scope, helper in self.helpers.classes.items() if scope in frames)
            if variable not in self.owners or any(variable not in helper.holder.variables for helper in helpers):
                raise NeedsStore
            if variable.op == "get_variable" and variable.facts.regularized and variable.expr not in added:
                raise NeedsStore
            if variable in used | listed and self._is_overwritten(variable):
                raise NeedsStore

    def _check_draws_keep_their_order(self) -> None:
        """A constructor makes a call such as `np.random.randn` once, where each use of a shared layer made it."""
        apart = {node for place in self.places if isinstance(place, MethodState) for node in place.construction.lifted}
        for top in (visit for unit in self.units.moved for visit in unit.visits):
            if acting := [visit for visit in top.subtree if visit.impure]:
                calls = [
                    *(call for v in acting for call, _ in v.impure),
                    *(o.frame.call for v in acting for o in v.ancestors()),
                ]
                if not apart.isdisjoint(calls) or any(e.action is actions.REUSE for e in below(top, "events")):
                    raise NeedsStore

    def _is_overwritten(self, variable: Node) -> bool:
        """Made by a loop that puts it in no list, so that only the last is held."""
        made = variable.facts.layer or variable
        loops = made.visit.loops()
        building = [loop for loop in loops if not any(visit.runs for visit in loop.subtree)]
        if not building or self.units.is_moved(made.visit):
            return False
        writes = (write for visit in building[0].subtree for write in visit.writes)
        return not any(not write.cell.name and self._leads_to(write.value, made) for write in writes)

    def _leads_to(self, content: Any, made: Node) -> bool:
        parts = [part for member in members(content) for part in flatten(member)]
        makers = {outer.frame.receiver for outer in made.visit.ancestors()}
        return any(part in makers or (isinstance(part, Node) and made in part.upstream()) for part in parts)

    def _check_calls(self) -> None:
        """Calling a Keras layer casts floats to 32 bits, and a helper's class needs the shapes of what it is given."""
        files = (self.files[path] for path in {visit.frame.path for visit in self.facts.visits})
        codes = (file for file in files if file.path in self.facts.modules.with_tensorflow)
        wide = any(word in file.text and word in ast.unparse(file.tree) for file in codes for word in _WIDE_TYPES)
        called = any(member.is_layer for holder in self.holders for member in holder.members)
        self.may_call = not wide and all(one.is_ranked and not one.is_sparse for one in self.steps.inputs.all)
        given = (value for helper in self.helpers.classes.values() for call in helper.calls for value in ast.walk(call))
        behind = upstream(node for value in given for node in self.facts.nodes_at(value))
        inputs = (one for one in self.steps.inputs.all if not behind.keys().isdisjoint(one.nodes))
        if (wide and (called or self.helpers.classes)) or not all(
            one.is_ranked and not one.is_sparse for one in inputs
        ):
            raise NeedsStore

    def is_lazy(self, node: Node) -> bool:
        """Whether a variable is made only when its layer is first called."""
        frames = {outer.frame.scope for outer in node.visit.ancestors()}
        in_build = any(helper.has_build for scope, helper in self.helpers.classes.items() if scope in frames)
        return not node.op.endswith(("ariable", "global_step")) or in_build

    def needs_building(self) -> bool:
        """Layers make their weights when first called, which is too late for a checkpoint or a list of them."""
        listing = (event.visit for event in self.facts.events(actions.SELECT))
        penalizes = any(event.detail == regularizers.KEY for event in self.facts.events(actions.GATHER))
        return bool(self.facts.of_kind(Kind.SAVER)) or penalizes or not all(map(self.training.only_lists, listing))

    @property
    def lifted(self) -> set[ast.AST]:
        """The code that now runs once, in a constructor, and the names that now stand for attributes."""
        helpers = self.helpers.classes.values()
        made = [*(place.construction.lifted for place in self.places), *(helper.lifted for helper in helpers)]
        uses = (holder.uses for holder in (*self.holders, *(helper.holder for helper in helpers)))
        return {node for nodes in (*made, *uses) for node in nodes}

    def wants_stage(self, group: list[Unit], repeated: bool) -> bool:
        """However short, a model class's forward pass is its `call`."""
        receiver, first = (
            group[0].visits[0].frame.receiver,
            any(group[0] is step.items[0] for step in self.steps.all if step.items),
        )
        if not (repeated and first and self.classes.is_layer(receiver) and forward.is_forward(group)):
            return False
        return self._forward.setdefault(group[0].scope, group[0]) is group[0]

    def finish_plan(self, building: Building) -> None:
        for model in self.scripts:
            model.make_room(self.steps)
            stages = (stage for stage in self.steps.stages if forward.can_be_call(model, stage, self.placement))
            if self.may_call and (stage := next(stages, None)):
                model.call, stage.is_call = stage, True

    def rewrite(self) -> Style:
        forward.name_calls(self.steps, self.classes, self.may_call)
        self.training.rewrite_optimizers()
        self.names.rewrite_names()
        calls = {model.call: model for model in self.scripts if model.call}
        in_call = {expr: code for model in calls.values() for expr, code in model.holder.as_self().items()}
        return Style(in_call, self.training.taped, {stage: model.holder.prefix[:-1] for stage, model in calls.items()})

    def write(self, definitions: Definitions) -> list[SignatureChange]:
        self.names.rewrite_savers()
        self.names.write_methods()
        changes = [helper.write(self.names.method(scope)) for scope, helper in self.helpers.classes.items()]
        for model in self.scripts:
            call = [BLANK, *definitions.stage(model.call)] if model.call else []
            model.methods = [*call, *self.names.method(model.holder.scope)]
        for place in self.places:
            place.write()
        scopes.refuse_leftovers(self.units, self.files)
        return [*changes, *self.classes.changes]

    def vacated(self) -> None:
        for model in self.scripts:
            model.file.gone.update(unit.statement for unit in model.creators)

    @property
    def occupied(self) -> set[ast.AST]:
        return {statement for place in self.places for statement in place.occupied}

    @staticmethod
    def check_result(texts: dict[str, str]) -> None:
        """Code that nothing calls may still name what only the store offers."""
        for text in texts.values():
            names = {reference.name for reference in source_in(text).references.values()}
            if names & support_names.NEEDS_STORE - {"tensorflow.Variable", "tensorflow.name_scope"}:
                raise NeedsStore


def _merges_all(facts: ProgramIndex, call: ast.AST) -> bool:
    """Summaries are the one collection that needs no store."""
    return isinstance(call, ast.Call) and facts.callee(call) == "summary.merge_all" and not (call.args or call.keywords)
