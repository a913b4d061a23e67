"""Recognises a TF1 program that ran eagerly. It has no graph to take apart, so its names are all that changes."""

from collections.abc import Collection, Iterable

from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.analysis.tensorflow.names.support_names import NEEDS_STORE, STATEFUL_NAMES
from tfmigrate.transforms.api.tf1_names import Way, fate_of

# The support modules whose state needs no graph pass to own it.
_EAGER_STATE = ("optimizers", "adam_variants", "layers", "cells", "cell_wrappers", "contrib_cells", "rnn")


def runs_eagerly(entry_points: Collection[Source], files: Iterable[Source]) -> bool:
    uses = (reference.name for source in files for reference in source.references.values())
    return bool(entry_points) and all(s.enables_eager for s in entry_points) and not any(map(_needs_graph, uses))


def _needs_graph(name: str) -> bool:
    if package_of(name) != "tensorflow":
        return False
    fate = fate_of(relative(name))
    if fate.way is not Way.SUPPORT:
        return fate.way is Way.GRAPH
    return name in NEEDS_STORE or (name in STATEFUL_NAMES and package_of(fate.target) not in _EAGER_STATE)
