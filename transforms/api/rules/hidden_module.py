"""Finds TensorFlow where it travels as a value, so that no rewrite sees what is done with it."""

import ast
import re

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.plan import EditPlan

_ADVICE = "Write `import tensorflow as tf` or `import tensorflow.compat.v1 as tf` in each file, and migrate again."
_INSPECTING = ("dir", "hasattr", "print")
_USUAL_NAME = re.compile(r"(.*\.)?tf(_?v?1)?")
# Few other things that are called `tf` have these.
_TELLING = ("InteractiveSession", "Session", "contrib", "get_variable", "placeholder", "variable_scope")


def check(plan: EditPlan) -> None:
    source = plan.source
    for use in source.references.values():
        is_v1 = use.name == "tensorflow" and use.through_compat
        if is_v1 or use.name == "tensorflow.compat":
            user = source.parents[use.node]
            function = getattr(user.func, "id", "") if isinstance(user, ast.Call) else ""
            if function not in _INSPECTING and not (is_v1 and function == "getattr"):
                plan.report(use.node, "TFM211", f"`{dotted(use.node)}` is handed on as a value", _ADVICE, Status.COMPAT)
    check_unfollowed(plan)


def check_unfollowed(plan: EditPlan) -> None:
    for member in (node for node in plan.source.nodes(ast.Attribute) if node.attr in _TELLING):
        if _USUAL_NAME.fullmatch(owner := dotted(member.value) or "") and not _is_followed(plan, member):
            cause = f"`{owner}` looks like TensorFlow 1, and does not come from an import that can be followed"
            plan.report(member, "TFM211", cause, _ADVICE, Status.MANUAL)
            return


def _is_followed(plan: EditPlan, member: ast.Attribute) -> bool:
    chain = plan.source.whole_chain(member)
    if isinstance(parent := plan.source.parents[chain], ast.Assign) and plan.source.binding_at(parent.targets[0]):
        return True
    name = plan.source.name_of(chain)
    return package_of(name) in ("tensorflow", "keras") and not name.startswith(f"tensorflow.python.{member.attr}")
