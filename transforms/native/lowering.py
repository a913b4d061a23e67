"""Finds the plainest plan that gives a program a native form, or raises `Blocked` with the line that prevents it."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.outcome import SignatureChange
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.binding.hoisting import SourceRewritten
from tfmigrate.transforms.native.keras_model import KerasModelState, NeedsStore
from tfmigrate.transforms.native.plan import Lowered, NativePlan
from tfmigrate.transforms.native.planning.stages import Scattered
from tfmigrate.transforms.native.proofs import eager_state, passed_modules, refusals
from tfmigrate.transforms.native.respelling import respelling
from tfmigrate.transforms.native.respelling.last_resorts import try_last_resort
from tfmigrate.transforms.native.slicing.keyed_fetches import keyed_runs_at
from tfmigrate.transforms.native.slicing.tactics import Curable, KeepWhole, Tactics
from tfmigrate.transforms.native.state import keras_uses

_MOST_HOISTS = 12
# The visits of a program, once for each plan that is tried for it.
PLAN_BUDGET = 100_000


def lower(
    modules: Modules,
    everything: Mapping[str, str],
    sources: list[str],
    entries: list[str],
    start: Tactics,
    interpreter: ProgramInterpreter,
) -> Lowered:
    """`sources` names the program's own files. The texts that come back still have TensorFlow 1's plain names."""
    changes: list[SignatureChange] = []
    for _ in range(_MOST_HOISTS):
        try:
            facts = interpreter.follow(modules, entries)
            try:
                lowered = _best_form(facts, everything, sources, start)
                return replace(lowered, signature_changes=[*changes, *lowered.signature_changes])
            except Blocked as blocked:
                try_last_resort(facts, Files(everything, modules.trees), blocked)
                raise
        except SourceRewritten as named:
            changes += named.signature_changes
            everything = {**everything, **named.texts}
            modules = modules.with_texts(named.texts)
    raise Blocked(entries[0], 1, "TFM309", "too many tensors are made in the middle of host code")


def _best_form(facts: ProgramIndex, everything: Mapping[str, str], sources: list[str], start: Tactics) -> Lowered:
    eager_state.refuse(facts, sources)
    respelling.respell(facts, Files(everything, facts.modules.trees))
    refusals.refuse_unknowns(facts)
    passed_modules.refuse(facts, sources)
    keras_uses.check(facts, sources)
    with contextlib.suppress(NeedsStore, KeepWhole, Blocked):
        if start.keras_model:
            KerasModelState.check(facts)
            return NativePlan(facts, everything, sources, start).run()
    search = _StoredForms(facts, everything, sources)
    try:
        return search.plainest(Tactics(jit=start.jit))
    except Curable as blocked:
        if blocked.more.get("opened"):
            with contextlib.suppress(Blocked):
                return search.plainest(Tactics(jit=start.jit, may_open=True))
        raise


class _StoredForms:
    """Tries the plans in which the weight store owns the state, with ever more concessions."""

    def __init__(self, facts: ProgramIndex, everything: Mapping[str, str], sources: list[str]) -> None:
        self.facts, self.everything, self.sources = facts, everything, sources
        self._early_failures: dict[Tactics, Blocked | KeepWhole] = {}
        self._last_blocker: Blocked | None = None
        self._spent = 0

    def plainest(self, start: Tactics) -> Lowered:
        prints = any(reason == "a message with figures" for visit in self.facts.visits for _, reason in visit.impure)
        *earlier, last = (
            replace(start, keeps_values=keeps, repeats_messages=repeats)
            for repeats in sorted({False, prints})
            for keeps in (False, True)
        )
        for tactics in earlier:
            with contextlib.suppress(Blocked):
                return self._tidiest(tactics)
        return self._tidiest(last)

    def _tidiest(self, tactics: Tactics) -> Lowered:
        try:
            return self._cured(tactics)
        except Scattered as found:
            with contextlib.suppress(Blocked):
                return self._cured(replace(tactics, whole=found.blocks, scatters=True))
            return self._cured(replace(tactics, scatters=True))

    def _cured(self, tactics: Tactics) -> Lowered:
        while True:
            try:
                return self._plan(tactics).run()
            except KeepWhole as retry:
                tactics = replace(tactics, whole=tactics.whole | {retry.block})
            except Blocked as blocked:
                self._last_blocker = blocked
                if isinstance(blocked, Curable):
                    cured = blocked.cure(tactics)
                else:
                    cured = replace(tactics, keyed=tactics.keyed | keyed_runs_at(self.facts, blocked))
                if cured == tactics:
                    raise
                tactics = cured

    def _plan(self, tactics: Tactics) -> NativePlan:
        # These choices show only when a plan is run.
        early = replace(tactics, repeats_messages=False, scatters=False, may_open=False)
        if early in self._early_failures:
            raise self._early_failures[early]
        if self._spent > PLAN_BUDGET and self._last_blocker:
            raise self._last_blocker
        self._spent += len(self.facts.visits)
        try:
            return NativePlan(self.facts, self.everything, self.sources, tactics)
        except (Blocked, KeepWhole) as failure:
            self._early_failures[early] = failure
            raise
