"""Runs the rules for numpy, SciPy and the rest, which compat code needs too, and spots files that no rule fits."""

import re
from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries import (
    changed_calls,
    changed_keywords,
    class_counts,
    data_files,
    data_frames,
    dates,
    learners,
    moved_names,
    name_tables,
    networks,
    numpy_meanings,
    plots,
    ragged_lists,
    single_values,
    sparse_matrices,
    standard_library,
    tensor_sums,
)

_WORD = re.compile(r"\w+")
_NUMBER_OR_COMPARISON = re.compile(r"%[-+ #0-9.]*[diefg]|\] *[-+*/]?=|[=!]= *\[\]|float32|slice\(|\[\[|print")
_NAMES = (
    *(*name_tables.BUILTINS, *name_tables.MOVED, *name_tables.CONSTANTS, *name_tables.GONE),
    *(*changed_calls.FIXES, *changed_keywords.NAMES, *ragged_lists.NAMES, "numpy.ptp", "numpy.itemset"),
    "scipy.A",
)
# Each package with one word that a file needs besides, for a rule to apply.
_PAIRS = {(package_of(name), name.rpartition(".")[2]) for name in _NAMES}
_ENOUGH = (
    "tensorflow",
    "keras",
    "tf_slim",
    SUPPORT,
    "import *",
    ".run(",
    *changed_calls.RENAMED_METHODS,
    *changed_keywords.PLOTTERS,
    *plots.PREAMBLES,
    "networkx",
    "pandas",
    "sklearn",
    *data_files.PACKAGES,
    *data_frames.WORDS,
    *networks.WORDS,
    *standard_library.WORDS,
)


def may_matter(text: str, inherited: Mapping[str, str] | None = None) -> bool:
    """False only if no rule can change the file or report on it."""
    if inherited or any(word in text for word in _ENOUGH):
        return True
    if "numpy" in text and _NUMBER_OR_COMPARISON.search(text):
        return True
    words = set(_WORD.findall(text))
    return any(package in words and member in words for package, member in _PAIRS)


def migrate(plan: EditPlan) -> None:
    moved_names.retire_imports(plan)
    tensor_sums.migrate(plan)
    changed_calls.migrate(plan)
    changed_keywords.migrate(plan)
    standard_library.migrate(plan)
    learners.migrate(plan)
    data_files.migrate(plan)
    networks.migrate(plan)
    class_counts.migrate(plan)
    ragged_lists.migrate(plan)
    plots.migrate(plan)
    data_frames.migrate(plan)
    dates.migrate(plan)
    moved_names.migrate(plan)
    sparse_matrices.migrate(plan)
    single_values.migrate(plan)
    numpy_meanings.migrate(plan)
