"""Given a list of a graph's tensors, `numpy.sum` took them for objects and added them up. It now tries to read them."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan


def migrate(plan: EditPlan) -> None:
    for reference in plan.source.references.values():
        call = reference.call
        is_plain = reference.spelled == "numpy.sum" and call and len(call.args) == 1 and not call.keywords
        if call and is_plain and _lists_tensors(plan.source, call.args[0]):
            plan.respell(reference, f"{SUPPORT}.old_numpy.total")


def _lists_tensors(source: Source, given: ast.expr) -> bool:
    lists = source.values_of(given) if isinstance(given, ast.Name) else [given]
    items = (
        item for one in lists for item in ([one.elt] if isinstance(one, ast.ListComp) else getattr(one, "elts", ()))
    )
    calls = (node for item in items for node in (item, *ast.iter_child_nodes(item)) if isinstance(node, ast.Call))
    return any(package_of(source.callee(call)) == "tensorflow" for call in calls)
