"""Calls into Python's own library that worked up to version 3.6 or 3.7."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of

RENAMED_METHODS = {
    "assertAlmostEquals": "assertAlmostEqual",
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "getiterator": "iter",
}
WORDS = (*RENAMED_METHODS, "getchildren", "raise StopIteration", "rU", "'U'", '"U"', "cgi.escape", "re.split")
# One class of characters, perhaps in a group, that may match nothing: `\W*` or `(\W+)?`.
_CLASS = r"(?:\\[sSwWdD]|\[[^][]+\]|[ ,])"
_MAY_BE_EMPTY = {rf"({_CLASS})\*": r"\1+", rf"\(({_CLASS})(?:\+\)\?|\*\))": r"(\1+)"}


def migrate(plan: EditPlan) -> None:
    source = plan.source
    for call in source.method_calls(*RENAMED_METHODS, "getchildren"):
        assert isinstance(call.func, ast.Attribute)
        if call.func.attr == "getchildren":
            plan.replace(call, "list({0})", call.func.value)
        else:
            plan.rename_attribute(call.func, RENAMED_METHODS[call.func.attr])
    for call in source.nodes(ast.Call):
        mode = Arguments(call, ("file", "mode")).get("mode") if last_name(call) == "open" else None
        if mode and literal(mode) in ("U", "rU", "Ur", "rbU", "rUb"):
            plan.replace(mode, '"rb"' if "b" in str(literal(mode)) else '"r"')
        if plan.assume_tf1 and source.callee(call) == "re.split" and call.args:
            _split_on_text_only(plan, call.args[0])
    for statement in source.nodes(ast.Raise):
        if name_of(getattr(statement.exc, "func", statement.exc)) == "StopIteration" and _ends_generator(
            source, statement
        ):
            plan.edits.replace_statement(statement, "return")


def _split_on_text_only(plan: EditPlan, pattern: ast.expr) -> None:
    """An empty match was passed over, and now splits between any two letters."""
    old = literal(pattern)
    for shape, new in _MAY_BE_EMPTY.items() if isinstance(old, str) and old.isprintable() and '"' not in old else ():
        if found := re.fullmatch(shape, str(old)):
            plan.replace(pattern, 'r"' + found.expand(new).replace("{", "{{").replace("}", "}}") + '"')


def _ends_generator(source: Source, statement: ast.Raise) -> bool:
    """It is now turned into a `RuntimeError` on its way out."""
    scope = source.scope_of(statement)
    inner: ast.AST = statement
    for outer in source.ancestors(statement):
        if outer is scope:
            break
        if isinstance(outer, ast.Try) and outer.handlers and inner in outer.body:
            return False
        inner = outer
    return any(source.scope_of(node) is scope for node in (*source.nodes(ast.Yield), *source.nodes(ast.YieldFrom)))
