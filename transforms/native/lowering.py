"""Gives a program a native form, or raises `Blocked` with the line that prevents it."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.outcome import SignatureChange
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.binding.hoisting import SourceRewritten
from tfmigrate.transforms.native.keras_model import KerasModelState, NeedsStore
from tfmigrate.transforms.native.plan import Lowered, NativePlan
from tfmigrate.transforms.native.proofs import eager_state, lifetimes, passed_modules, random_draws, refusals
from tfmigrate.transforms.native.respelling import respelling
from tfmigrate.transforms.native.slicing.choices import Choices, KeepWhole
from tfmigrate.transforms.native.state import keras_uses

_MOST_HOISTS = 12


def lower(
    modules: Modules,
    everything: Mapping[str, str],
    sources: list[str],
    entries: list[str],
    start: Choices,
    interpreter: ProgramInterpreter,
) -> Lowered:
    """`sources` names the program's own files. The texts that come back still have TensorFlow 1's plain names."""
    changes: list[SignatureChange] = []
    for _ in range(_MOST_HOISTS):
        try:
            facts = interpreter.follow(modules, entries)
            lowered = _best_form(facts, everything, sources, start)
            return replace(lowered, signature_changes=[*changes, *lowered.signature_changes])
        except SourceRewritten as named:
            changes += named.signature_changes
            everything = {**everything, **named.texts}
            modules = modules.with_texts(named.texts)
    raise Blocked(entries[0], 1, "TFM309", "too many tensors are made in the middle of host code")


def check(modules: Modules, everything: Mapping[str, str], sources: list[str], entries: list[str]) -> None:
    """For a program that is blocked already. Raises what `lower` would raise before it plans anything."""
    interpreter = ProgramInterpreter(is_blocked=True)
    for _ in range(_MOST_HOISTS):
        try:
            _check(interpreter.follow(modules, entries), everything, sources)
            return
        except SourceRewritten as named:
            everything, modules = {**everything, **named.texts}, modules.with_texts(named.texts)


def _check(facts: ProgramIndex, everything: Mapping[str, str], sources: list[str]) -> None:
    eager_state.refuse(facts, sources)
    respelling.respell(facts, Files(everything, facts.modules.trees))
    found = list(refusals.obstacles(facts))
    proofs = [
        partial(passed_modules.refuse, facts, sources),
        partial(keras_uses.check, facts, sources),
        partial(lifetimes.refuse, facts),
        partial(random_draws.refuse, facts),
    ]
    # These rely on all of the graph being known.
    for prove in [] if found else proofs:
        try:
            prove()
        except Blocked as blocked:
            found.append(blocked)
    if found:
        found[0].others = found[1:]
        raise found[0]


def _best_form(facts: ProgramIndex, everything: Mapping[str, str], sources: list[str], start: Choices) -> Lowered:
    """Keras layers own the state if they can, and otherwise the weight store does."""
    _check(facts, everything, sources)
    with contextlib.suppress(NeedsStore, KeepWhole, Blocked):
        if start.keras_model:
            KerasModelState.check(facts)
            return NativePlan(facts, everything, sources, start).run()
    choices = replace(start, keras_model=False)
    while True:
        try:
            return NativePlan(facts, everything, sources, choices).run()
        except KeepWhole as retry:
            assert retry.block not in choices.whole
            choices = replace(choices, whole=choices.whole | {retry.block})
