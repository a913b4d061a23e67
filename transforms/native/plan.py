"""Plans and writes the native form of one program."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, below
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.findings import Finding
from tfmigrate.core.outcome import RunRecord, SignatureChange, VariableRecord
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native import records
from tfmigrate.transforms.native.binding.added_parameters import pass_attributes
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.binding.hoisting import hoist_unnamed
from tfmigrate.transforms.native.differences import control_flow, dimensions, graph_values, races, seeds
from tfmigrate.transforms.native.differences.supervised_loops import rewrite_loops
from tfmigrate.transforms.native.keras_model import KerasModelState
from tfmigrate.transforms.native.planning.effects import OPTIMIZING, Effects
from tfmigrate.transforms.native.planning.fetches import belongs_to_runs
from tfmigrate.transforms.native.planning.jit import may_compile
from tfmigrate.transforms.native.planning.methods import choose_methods
from tfmigrate.transforms.native.planning.outlining import outline_of
from tfmigrate.transforms.native.planning.placement import Placement
from tfmigrate.transforms.native.planning.routine_names import RoutineNames
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.single_calls import SingleCalls
from tfmigrate.transforms.native.planning.stages import refuse_scattering, share, take_in_what_precedes
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.proofs import lifetimes, moved_code, refusals, summary_tags
from tfmigrate.transforms.native.proofs.creation_order import Building
from tfmigrate.transforms.native.proofs.extra_effects import refuse_extra_effects
from tfmigrate.transforms.native.respelling import minimizers
from tfmigrate.transforms.native.respelling.getters import remove_getters
from tfmigrate.transforms.native.slicing.choices import Choices
from tfmigrate.transforms.native.slicing.inputs import Inputs
from tfmigrate.transforms.native.slicing.units import Units
from tfmigrate.transforms.native.state import keras_uses
from tfmigrate.transforms.native.state.optimizers import Optimizers
from tfmigrate.transforms.native.state.store_state import StoredState
from tfmigrate.transforms.native.writing.definitions import Definitions
from tfmigrate.transforms.native.writing.remove_moved import MovedCodeRemoval
from tfmigrate.transforms.native.writing.remove_sessions import SessionRemoval
from tfmigrate.transforms.native.writing.run_sites import RunSites
from tfmigrate.transforms.native.writing.specs import write_specs
from tfmigrate.transforms.sessions.config_proto import rewrite_settings

_log = logging.getLogger("tfmigrate.native")


@dataclass
class Lowered:
    texts: dict[str, str]
    form: int | None = None
    notes: list[Finding] = field(default_factory=list)
    runs: list[RunRecord] = field(default_factory=list)
    variables: list[VariableRecord] = field(default_factory=list)
    signature_changes: list[SignatureChange] = field(default_factory=list)
    # For each file, the comments that went with the Session's lines.
    stale_comments: dict[str, list[str]] = field(default_factory=dict)


class NativePlan:
    def __init__(
        self, facts: ProgramIndex, everything: Mapping[str, str], sources: list[str], choices: Choices
    ) -> None:
        self.facts, self.sources, self.keras_model = facts, sources, choices.keras_model
        self.choices = choices
        self.files = Files(everything, facts.modules.trees)
        self.units = Units(facts, choices, belongs_to_runs(facts))
        hoist_unnamed(self.units, self.files)
        refusals.refuse_probes(self.units)
        pass_attributes(self.units, self.files)
        self.inputs = Inputs(self.units, self.files)
        self.inputs.rename_holders()
        self.bindings = Bindings(self.units, self.inputs, self.files)
        self.initializing = lifetimes.initializing_runs(facts)
        self.several_graphs = lifetimes.has_several_graphs(facts)
        self.steps = Steps(self.bindings, self.initializing)
        self.optimizers = Optimizers(self.bindings)
        self.placement = Placement(self.steps)
        self.effects = Effects(self.steps)
        for step in self.steps.all:
            refuse_extra_effects(step, self.effects)
        summary_tags.keep_counted_tags(self.steps)
        self.single_calls = SingleCalls(self.steps, is_possible=not self.keras_model)

    def run(self) -> Lowered:
        control_flow.refuse_dense_lookups(self.facts)
        control_flow.unwrap_single_results(self.facts, self.files)
        dimensions.rewrite_dimensions(self.facts, [self.files[path] for path in self.sources])
        for path in self.sources:
            graph_values.rewrite_type_tests(self.facts, self.files[path])
            graph_values.drop_annotations(self.files[path])
            graph_values.look_for_indexes(self.files[path])
            keras_uses.respell(self.facts, self.files[path])
        state = (
            KerasModelState(self.placement, self.effects, self.optimizers)
            if self.keras_model
            else StoredState(self.steps, self.sources)
        )
        self._decide(state)
        outline = outline_of(self.steps)
        _log.debug("%s", outline)
        for place, fault in outline.faults():
            raise Blocked(place.path, place.line, "TFM304", fault)
        notes, changes = self._write(state)
        stale = {path: self.files[path].drop_stale_comments() for path in self.sources}
        texts = {path: self.files[path].result() for path in self.sources}
        for path, file in self.files.items():
            if path not in texts and file.result() != file.text:
                raise Blocked(path, 1, "TFM304", "this file handles graph values, though it does not import TensorFlow")
        if self.keras_model:
            KerasModelState.check_result(texts)
        variables = records.variable_records(self.facts, state.owners)
        return Lowered(texts, state.form, notes, records.run_records(self.steps), variables, changes, stale)

    def _decide(self, state: KerasModelState | StoredState) -> None:
        steps, lifted = self.steps, state.lifted if isinstance(state, KerasModelState) else set()
        moved_code.refuse(steps, lifted, self.single_calls)
        building = Building(steps, self.optimizers.traced, state.is_lazy, self.single_calls.holders)
        if isinstance(state, StoredState):
            building.refuse_listed_slots()
        if state.needs_building():
            building.add_builders()
        for step in steps.all:
            self.placement.place(step)
            moved_code.check_fetches(step, steps)
            outside = self.placement.outside(step)
            guards = (guard for unit in step.units for guard in self.bindings.guards(unit, outside))
            moved_code.check_headers(dict.fromkeys(guards), self.bindings)
        steps.stages = share(
            steps.all, state.wants_stage if isinstance(state, KerasModelState) else building.must_be_shared
        )
        (take_in_what_precedes if self.keras_model else refuse_scattering)(steps)
        for stage in steps.stages:
            self.placement.place_stage(stage, [step for step in steps.all if stage in step.stages])
        state.finish_plan(building)
        # A checkpoint cannot tell which variables each of several optimizers has state for.
        restores = bool(self.facts.events(actions.RESTORE)) and len(self.optimizers.nodes) > 1
        for step in (step for step in steps.all if step.runs or step.builds):
            self.placement.keep_reads_stable(step, lifted)
            step.traced_at_once |= restores and any(node.op in OPTIMIZING for unit in step.units for node in unit.made)
            self.placement.check_stages_exist(step)
            step.needs_its_trace |= _has_no_tape_form(step)
            step.draws = seeds.needs_a_stream(step, self.facts)
            step.is_compiled = self.choices.jit and may_compile(step)
        for step in (step for step in steps.all if step.traced_at_once):
            refusals.refuse_other_builds(step, self.units)
            self.placement.check_ready(step)
        self.single_calls.check_order()

    def _write(self, state: KerasModelState | StoredState) -> tuple[list[Finding], list[SignatureChange]]:
        facts, files, steps = self.facts, self.files, self.steps
        choose_methods(self.placement, state.lifted if isinstance(state, KerasModelState) else set())
        graph_values.rewrite_variable_attributes(facts, files, not self.keras_model)
        graph_values.rewrite_input_calls(facts, files)
        graph_values.rename_spec_reads(self.bindings)
        write_specs(self.inputs)
        summary_tags.write_fixed_tags(steps, not self.keras_model)
        seeds.restart_streams(facts, files)
        seeds.separate_draws(facts, files)
        rewrite_loops(facts, files)
        minimizers.rewrite_constructors(facts, files)
        notes = [*rewrite_settings(facts, files), *races.notes(facts)]
        notes += graph_values.rewrite_oddities(facts, files)
        self.effects.rewrite()
        self.single_calls.rewrite()
        style = state.rewrite()
        self.optimizers.rewrite(not self.keras_model and bool(facts.of_kind(Kind.SAVER) or facts.lists_optimizer_state))
        definitions = Definitions(self.placement, self.effects, style)
        definitions.connect()
        RoutineNames(steps).name_all()
        RunSites(definitions, self.initializing).rewrite()
        sessions = SessionRemoval(self.bindings, self.several_graphs and not self.keras_model)
        getters = list(remove_getters(self.bindings))
        sessions.remove()
        sessions.check_nothing_is_left()
        state.vacated()
        definitions.drop_unused_specs()
        positions = {routine.position for routine in (*steps.all, *steps.stages) if routine.position}
        moved = MovedCodeRemoval(self.bindings, {*positions, *state.occupied})
        definitions.emptied = moved.emptied
        changes = state.write(definitions)
        definitions.write_all()
        moved.unwrap_idle_scopes()
        moved.remove(definitions.carried)
        if isinstance(state, StoredState):
            state.switch_on()
        return notes, [*changes, *getters, *sessions.parameters.changes, *self.bindings.handover.write()]


def _has_no_tape_form(step: Step) -> bool:
    """A debugger steps through under a tape, which watches no constant and gives no Hessian."""
    visits = (*step.visits, *(run.visit for run in step.runs))
    taken = (event for visit in visits for event in below(visit, "events") if event.action is actions.DIFFERENTIATE)
    return any(event.detail.op == "hessians" or any(map(_is_constant, event.nodes)) for event in taken)


def _is_constant(node: Node) -> bool:
    return all(source.kind is Kind.TENSOR for source in node.upstream())
