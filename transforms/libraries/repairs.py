"""Mends a statement that a run showed to fail on today's numpy, where reading the code could not tell.

Each helper leaves a value alone unless it is what numpy 1 took and numpy 2 does not.
"""

import ast
from dataclasses import dataclass

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries import single_values

# Words of numpy's error, and the helper in `old_numpy` that cures it.
_HELPERS = {
    "inhomogeneous shape": "rows",
    "can be converted to Python scalars": "number",
    "setting an array element with a sequence": "number",
    "only integers, slices": "index",
}


@dataclass(frozen=True)
class Repair:
    path: str
    # The statement's first line, since its number changes with the rung.
    line: str
    helper: str


def for_crash(path: str, text: str, line: int, error: str) -> Repair | None:
    helper = next((helper for words, helper in _HELPERS.items() if words in error), None)
    lines = text.split("\n")
    repair = Repair(path, lines[line - 1].strip(), helper) if helper and line <= len(lines) else None
    return repair if repair and repaired(repair, text) != text else None


def repaired(repair: Repair, text: str) -> str:
    plan = EditPlan(repair.path, Source(ast.parse(text)), assume_tf1=False, imported=True)
    lines, source = text.split("\n"), plan.source
    for value in _suspects(source, repair.helper):
        statement: ast.AST = value
        while not isinstance(statement, ast.stmt):
            statement = source.parents[statement]
        is_done = isinstance(value, ast.Call) and source.callee(value).endswith(f"old_numpy.{repair.helper}")
        is_plain = isinstance(value, ast.Constant | ast.Starred)
        if lines[statement.lineno - 1].strip() == repair.line and not (is_done or is_plain):
            plan.replace(value, "{0}({1})", plan.spell(f"{SUPPORT}.old_numpy.{repair.helper}", value), value)
    if not plan.has_edits:
        return text
    edit_imports(plan, tidy=False)
    return plan.apply(text).text


def _suspects(source: Source, helper: str) -> list[ast.expr]:
    nodes = list(source.parents)
    if helper == "index":
        return [n.slice for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.slice, ast.Name | ast.List)]
    if helper == "rows":
        calls = (n for n in nodes if isinstance(n, ast.Call) and package_of(source.callee(n)) == "numpy")
        return [call.args[0] for call in calls if call.args]
    stores = [n.value for n in nodes if isinstance(n, ast.Assign) and isinstance(n.targets[0], ast.Subscript)]
    stores += [n.value for n in nodes if isinstance(n, ast.AugAssign) and isinstance(n.target, ast.Subscript)]
    return list(dict.fromkeys([*single_values.numbers(source), *stores]))
