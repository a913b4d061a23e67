"""The fixes that native and compat code both need, and the test for files that no rule can apply to."""

import re
from collections.abc import Mapping

from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.api.rules import changed_calls, class_counts, moved_names, plot_settings, single_values
from tfmigrate.transforms.api.source import package_of
from tfmigrate.transforms.editing.imports import SUPPORT

_WORD = re.compile(r"\w+")
_NAMES = (
    *(*moved_names.BUILTINS, *moved_names.MOVED, *moved_names.CONSTANTS, *moved_names.GONE),
    *(*changed_calls.FIXES, "numpy.ptp", "numpy.itemset"),
)
# Each package with one word that a file needs besides, for a rule to apply.
_PAIRS = {(package_of(name), name.rpartition(".")[2]) for name in _NAMES}
_ENOUGH = (
    "tensorflow",
    "keras",
    "tf_slim",
    SUPPORT,
    "import *",
    *changed_calls.RENAMED_METHODS,
    *plot_settings.PREAMBLES,
)


def may_matter(text: str, inherited: Mapping[str, str] | None = None) -> bool:
    """False only if no rule can change the file or report on it."""
    if inherited or any(word in text for word in _ENOUGH):
        return True
    words = set(_WORD.findall(text))
    return any(package in words and member in words for package, member in _PAIRS)


def migrate(plan: Plan) -> None:
    moved_names.retire_imports(plan)
    changed_calls.migrate(plan)
    class_counts.migrate(plan)
    single_values.migrate(plan)
    plot_settings.migrate(plan)
    moved_names.migrate(plan)
