"""Where rules for single TF1 functions sign up."""

from collections.abc import Callable

from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.plan import EditPlan

# Gets a call whose arguments are all in sight. Returns the TF2 function to fit them to, or None if it is done.
Rule = Callable[[EditPlan, Reference, Arguments], str | None]

RULES: dict[str, Rule] = {}
# Functions that mean the same in TF2 for ordinary arguments, so they may be passed around as values.
MOSTLY_UNCHANGED: set[str] = set()


def rule(*names: str, mostly_unchanged: bool = False) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, function))
        MOSTLY_UNCHANGED.update(names if mostly_unchanged else ())
        return function

    return register
