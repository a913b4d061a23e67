"""State that stays where its builder made it, in a Keras-owned store of weights by name."""

import ast

from tfmigrate.analysis.values import Kind
from tfmigrate.transforms.api.source import Source
from tfmigrate.transforms.graph.facts import Facts, argument
from tfmigrate.transforms.graph.files import File, Files

_MEMBERS = {"tensorflow.Variable": "new", "tensorflow.name_scope": "name_scope"}


def use_store(file: File) -> None:
    for node, reference in Source(file.tree).references.items():
        tests_type = reference.call is None and any(
            isinstance(outer, ast.Call | ast.arg) for outer in list(file.ancestors(node))[1:3]
        )
        if reference.name in _MEMBERS and not tests_type and isinstance(node, ast.expr):
            file.replace(node, f"{file.store}.{_MEMBERS[reference.name]}")


def save_optimizers_too(facts: Facts, files: Files) -> None:
    """An optimizer's state does not exist before its first step, so a list of all variables would miss it."""
    for node in {node.expr: node for node in facts.of_kind(Kind.SAVER)}.values():
        listed = argument(node.expr, 0, "var_list") if isinstance(node.expr, ast.Call) else None
        everything = listed and facts.callee(listed) in ("global_variables", "all_variables")
        if (
            everything
            and isinstance(listed, ast.Call)
            and isinstance(node.expr, ast.Call)
            and not listed.args
            and not listed.keywords
        ):
            file = files[node.visit.frame.path]
            file.change_arguments(node.expr, drop=[listed]) if len(node.expr.args) < 2 else file.substitute(
                listed, "None"
            )
