"""Updates code that stops a program unless TensorFlow is version 1."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.core.findings import Finding
from tfmigrate.core.walking import statements_in
from tfmigrate.project import syntax
from tfmigrate.project.text import line_mapping
from tfmigrate.transforms.editing.editor import Editor

_VERSION = re.compile(r"\b(tf|tensorflow)\.(?:__version__|VERSION|version\.VERSION)\b")
_STOPS = re.compile(r"raise\b|(?:sys\.)?(?:exit|quit)\(")


def _numbers(node: ast.AST) -> tuple[int, ...] | None:
    """The version that a constant such as "1.4.0", `1`, `(1, 4)` or `Version("1.4")` names."""
    code = ast.unparse(node)
    found = re.findall(r"\d+", code)
    return tuple(map(int, found)) if found and not _VERSION.search(code) else None


def _passes(test: ast.expr) -> bool | None:
    """The test's value on TensorFlow 2.22, or None if it depends on anything else."""
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return None if (inner := _passes(operand)) is None else not inner
        case ast.BoolOp(op=operator, values=values):
            parts = [_passes(value) for value in values]
            return None if None in parts else all(parts) if isinstance(operator, ast.And) else any(parts)
        case ast.Call(func=ast.Attribute(attr="startswith", value=value), args=[ast.Constant(value=str(prefix))]):
            return "2.22.0".startswith(prefix) if _VERSION.fullmatch(ast.unparse(value)) else None
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            return _compared(left, operator, right)
    return None


def _compared(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> bool | None:
    version_first = _numbers(left) is None
    version, wanted = ast.unparse(left if version_first else right), _numbers(right if version_first else left)
    if wanted is None or not _VERSION.search(version) or re.search(r"\[[1-9]\]", version):
        return None
    ours = (2, 22, 0)[: len(wanted)]
    first, second = (ours, wanted) if version_first else (wanted, ours)
    results = {
        ast.Eq: first == second,
        ast.NotEq: first != second,
        ast.Lt: first < second,
        ast.LtE: first <= second,
        ast.Gt: first > second,
        ast.GtE: first >= second,
    }
    return results.get(type(operator))


def _stops(node: ast.If) -> bool:
    return not node.orelse and bool(_passes(node.test) and _STOPS.match(ast.unparse(node.body[-1])))


def _failing_checks(tree: ast.Module) -> Iterator[ast.Assert | ast.If]:
    for node in statements_in(tree):
        if (isinstance(node, ast.Assert) and _passes(node.test) is False) or (
            isinstance(node, ast.If) and _stops(node)
        ):
            yield node


def updated(path: str, before: str, text: str) -> tuple[str, list[Finding]]:
    """`text` is the migrated form of `before`, which the findings point into."""
    # Looking for the words is many times quicker than the pattern.
    if not (".__version__" in text or ".VERSION" in text) or not _VERSION.search(text):
        return text, []
    editor, notes = Editor(text, syntax.parse(text)), []
    for check in _failing_checks(editor.tree):
        alias = _VERSION.findall(ast.unparse(check.test))[0]
        editor.replace_statement(check, f'assert {alias}.__version__.startswith("2."), "This needs TensorFlow 2."')
        cause = "This check would stop the program on current TensorFlow, and now asks for version 2."
        line = line_mapping(text, before)(check.lineno)
        notes.append(Finding(path, line, "TFM123", cause, "Remove it if the version pins are enough."))
    return editor.result(), notes
