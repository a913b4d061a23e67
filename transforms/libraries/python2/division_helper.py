"""Where the text does not show whether a `/` of Python 2 is between integers, a helper looks at run time.

The edit is made in the migrated text, so that no rung has to know the helper.
"""

import ast
from collections.abc import Collection

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.python2.division import Division, divisions

# For the old side of `verify`, which has no support package and must keep its lines.
_IS_WHOLE = 'isinstance(x, int) or "int" in str(getattr(x, "dtype", "")) and not hasattr(x, "iloc")'
_INLINE = "(lambda a, b: __import__('operator').{0}floordiv(a, b) if {1} else __import__('operator').{0}truediv(a, b))"


def code_of(division: Division) -> str:
    """The same before and after the divisions inside it have been rounded down."""
    return ast.unparse(division).replace("//", "/")


def at_run_time(path: str, text: str, unsure: Collection[str], inline: bool = False) -> tuple[str, set[str]]:
    """The new text, and those of the `unsure` divisions that it has."""
    if not unsure:
        return text, set()
    plan = EditPlan(path, Source(ast.parse(text)), assume_tf1=not inline, imported=True)

    def helper(division: Division, prefix: str) -> str:
        if inline:
            return _INLINE.format(prefix, f"all({_IS_WHOLE} for x in (a, b))")
        return plan.spell(f"{SUPPORT}.old_python.{prefix}div", division)

    found = set()
    for division in divisions(plan.source.tree):
        if (code := code_of(division)) not in unsure or division.lineno != division.end_lineno:
            continue
        if isinstance(division, ast.BinOp):
            plan.replace(division, "{0}({1}, {2})", helper(division, ""), division.left, division.right)
        elif not any(isinstance(node, ast.Call) for node in ast.walk(division.target)):
            target = ast.unparse(division.target)
            plan.replace(division.value, "{0}({1}, {2})", helper(division, "i"), target, division.value)
            plan.edit(division, lambda old: cst.Assign([cst.AssignTarget(old.target)], old.value, old.semicolon))
        else:
            continue
        found.add(code)
    if not found:
        return text, found
    edit_imports(plan)
    return plan.apply(text).text, found
