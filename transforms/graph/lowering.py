"""Plans and writes the native form of one program, or raises `Blocked` with the line that prevents it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from tfmigrate.analysis.values import Kind, Node
from tfmigrate.findings import Finding
from tfmigrate.outcome import RunRecord, SignatureChange, VariableRecord
from tfmigrate.transforms.graph import details, records, store_state
from tfmigrate.transforms.graph.bindings import Bindings
from tfmigrate.transforms.graph.building import Building, KeepWhole
from tfmigrate.transforms.graph.definitions import Definitions, Style
from tfmigrate.transforms.graph.effects import OPTIMIZING, Effects
from tfmigrate.transforms.graph.facts import Facts
from tfmigrate.transforms.graph.fetches import named_display
from tfmigrate.transforms.graph.files import Files
from tfmigrate.transforms.graph.inputs import Inputs
from tfmigrate.transforms.graph.lifetimes import Lifetimes
from tfmigrate.transforms.graph.optimizers import Optimizers
from tfmigrate.transforms.graph.placement import Placement
from tfmigrate.transforms.graph.plumbing import Plumbing
from tfmigrate.transforms.graph.repeating import unrepeatable
from tfmigrate.transforms.graph.run_sites import RunSites
from tfmigrate.transforms.graph.settings import rewrite_settings
from tfmigrate.transforms.graph.stages import share
from tfmigrate.transforms.graph.steps import Steps
from tfmigrate.transforms.graph.units import Units
from tfmigrate.transforms.graph.vacating import Vacating


@dataclass
class Lowered:
    texts: dict[str, str]
    form: int | None = None
    notes: list[Finding] = field(default_factory=list)
    runs: list[RunRecord] = field(default_factory=list)
    variables: list[VariableRecord] = field(default_factory=list)
    signature_changes: list[SignatureChange] = field(default_factory=list)


def lower(facts: Facts, sources: Mapping[str, str]) -> Lowered:
    """`sources` holds the program's files. The texts that come back still have TensorFlow 1's plain names."""
    details.refuse_unknowns(facts)
    whole: frozenset[ast.AST] = frozenset()
    while True:
        try:
            return _Lowering(facts, sources, whole).run()
        except KeepWhole as retry:
            whole |= {retry.block}


class _Lowering:
    def __init__(self, facts: Facts, sources: Mapping[str, str], whole: frozenset[ast.AST]) -> None:
        self.facts, self.sources = facts, sources
        self.files = Files(sources, facts.modules.trees)
        displays = (named_display(facts, runs) for runs in facts.sites.values())
        self.units = Units(facts, whole, {display for display in displays if display})
        self.inputs = Inputs(self.units, self.files)
        self.inputs.rename_holders()
        self.bindings = Bindings(self.units, self.inputs, self.files)
        self.lifetimes = Lifetimes(facts)
        self.steps = Steps(self.bindings, set(self.lifetimes.initializing))
        self.optimizers = Optimizers(self.bindings)
        self.placement = Placement(self.steps)

    def run(self) -> Lowered:
        facts, files, steps = self.facts, self.files, self.steps
        effects = Effects(steps)
        self._check_repeatable()
        building = Building(steps, self.optimizers.traced)
        building.add_builders()
        for step in steps.all:
            self.placement.place(step)
        steps.stages = share(steps.all, building.must_be_shared)
        for stage in steps.stages:
            self.placement.place_stage(stage, [step for step in steps.all if stage in step.items])
        building.finish(steps.stages)
        for step in (step for step in steps.all if step.runs or step.builds):
            self.placement.keep_reads_stable(step, set())
            restores = facts.events("restore") and len(self.optimizers.nodes) > 1
            step.traced_at_once |= bool(restores) and any(n.op in OPTIMIZING for u in step.units for n in u.made)

        for path in self.sources:
            details.rewrite_dimensions(facts, files[path])
            store_state.use_store(files[path])
        store_state.save_optimizers_too(facts, files)
        details.rewrite_variable_attributes(facts, files)
        details.rename_spec_reads(self.bindings)
        self.inputs.write_specs()
        initializations = self.lifetimes.rewrite(files)
        notes = rewrite_settings(facts, files)
        effects.rewrite()
        self.optimizers.rewrite(registered=bool(facts.of_kind(Kind.SAVER) or self.lifetimes.restarts))

        definitions = Definitions(self.placement, effects, Style())
        definitions.connect()
        definitions.name_all()
        RunSites(definitions, initializations).rewrite()
        plumbing = Plumbing(self.bindings, self.lifetimes.several_graphs)
        plumbing.remove()
        vacating = Vacating(self.bindings, {r.position for r in (*steps.all, *steps.stages) if r.position})
        definitions.write_all(vacating.emptied)
        vacating.unwrap_idle_scopes()
        vacating.remove(definitions.carried)
        plumbing.check_nothing_is_left()

        owners: dict[Node, str] = {}
        texts = {path: files[path].result() for path in self.sources}
        return Lowered(
            texts, 4, notes, records.run_records(steps), records.variable_records(facts, owners), plumbing.changes
        )

    def _check_repeatable(self) -> None:
        for unit in self.units.moved:
            if found := unrepeatable(unit, self.bindings):
                visit, expr, reason = found
                raise visit.blocked("TFM307", f"the graph is built with {reason}, which must not happen again", expr)
