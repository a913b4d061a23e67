"""Finds TF1 modules whose members are picked at run time, where no rewrite can see which."""

import ast
import re

from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.importer import is_root
from tfmigrate.transforms.editing.plan import EditPlan

# TF2 has modules of these names too, but without the members that programs choose between.
_CHANGED = ("image", "initializers", "losses", "metrics", "summary", "train")
# What is picked from the top level by such a name is a dtype or an activation, and TF2 has those.
_HARMLESS = re.compile(r"type|precision|act|nonlin", re.IGNORECASE)


def check(plan: EditPlan) -> None:
    source = plan.source
    for reference in source.references.values():
        if not (plan.assume_tf1 or reference.through_compat):
            continue
        user = source.parents[reference.node]
        function = getattr(user.func, "id", "") if isinstance(user, ast.Call) else ""
        is_changed = reference.name.removeprefix("tensorflow.") in _CHANGED and function != "hasattr"
        is_lookup = reference.name == "tensorflow" and function == "getattr" and len(getattr(user, "args", ())) == 2
        if is_changed or (is_lookup and not _HARMLESS.search(ast.unparse(source.statement_of(user)))):
            _report(plan, reference.node, ast.unparse(reference.node))
    roots = [binding.local for binding in source.bindings if is_root(binding) and plan.assume_tf1]
    modules = tuple(f"{root}.{module}." for root in roots for module in (*_CHANGED, "contrib", "layers", "nn.rnn_cell"))
    for call in source.nodes(ast.Call) if modules else ():
        if getattr(call.func, "id", "") in ("eval", "exec"):
            texts = (text for node in ast.walk(call) if isinstance(text := literal(node), str))
            for module in {module for text in texts for module in modules if module in text}:
                _report(plan, call, module.rstrip("."))


def _report(plan: EditPlan, node: ast.AST, module: str) -> None:
    advice = "Name each member that may be chosen, for example as the values of a dictionary."
    plan.report(node, "TFM202", f"A member of `{module}` is chosen at run time", advice, Status.COMPAT)
