"""Matplotlib once took the lines of a LaTeX preamble as a list, and now raises."""

import ast

from tfmigrate.transforms.api.arguments import literal
from tfmigrate.transforms.api.plan import Plan

PREAMBLES = ("pgf.preamble", "text.latex.preamble")


def migrate(plan: Plan) -> None:
    settings = [pair for node in plan.source.nodes(ast.Dict) for pair in zip(node.keys, node.values, strict=True)]
    settings += [(getattr(node.targets[0], "slice", None), node.value) for node in plan.source.nodes(ast.Assign)]
    for key, value in settings:
        if isinstance(value, ast.List | ast.Tuple) and literal(key) in PREAMBLES:
            plan.replace(value, '"\\n".join({0:atom})', value)
