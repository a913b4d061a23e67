"""Reads a file's comments, and writes findings into it above the lines that they are about."""

import ast
import re
import textwrap
from collections.abc import Iterable

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.walking import first_line
from tfmigrate.transforms.editing.plan import EditPlan

_TODO = "TODO(tfmigrate):"
_BLOCKER = "tfmigrate: not native:"
_STRINGS = (rf"{q}{{3}}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{{3}}|{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "'\"")
# Each match first skips the code before it, which spares the search a try at every character.
_STRING_OR_COMMENT = re.compile(rf"""[^'"#]*+(?:{"|".join(_STRINGS)}|(#[^\n]*)|.|\Z)""", re.DOTALL)


def comments_in(text: str) -> list[str]:
    """The comments of text that parses. Many times quicker than `tokenize`."""
    return [comment.strip() for comment in _STRING_OR_COMMENT.findall(text) if comment]


def add_comments(plan: EditPlan, text: str, given: Iterable[Finding] = ()) -> None:
    """The first blocker is noted only while the file changes anyway, so that a second run leaves the file alone."""
    todo = [finding for finding in plan.sorted_findings() if finding.status is Status.MANUAL]
    notes = dict.fromkeys((finding.line, f"{_TODO} {finding.cause}. {finding.advice}") for finding in todo)
    blocker = min((finding for finding in given if finding.status is Status.COMPAT), default=None)
    if blocker and plan.has_edits and _BLOCKER not in text:
        notes[blocker.line, f"{_BLOCKER} {blocker.cause}"] = None
    lines = text.split("\n")
    for line, note in notes:
        statement = _statement_at(plan, lines, line)
        if statement and not _has_todo(lines, statement):
            plan.comments[statement] += textwrap.wrap(note, 96, break_long_words=False, break_on_hyphens=False)


def _statement_at(plan: EditPlan, lines: list[str], line: int) -> ast.stmt | None:
    """The innermost statement on a line that has room for a comment above it."""
    found = None
    blocks: list[ast.AST] = [plan.source.tree]
    while blocks:
        for node in ast.iter_child_nodes(blocks.pop()):
            if isinstance(node, ast.ExceptHandler | ast.match_case):
                blocks.append(node)
            elif isinstance(node, ast.stmt) and first_line(node) <= line <= (node.end_lineno or 0):
                blocks.append(node)
                continued = node.lineno > 1 and lines[node.lineno - 2].endswith("\\")
                if not lines[node.lineno - 1][: node.col_offset].strip() and not continued:
                    found = node
    return found


def _has_todo(lines: list[str], statement: ast.stmt) -> bool:
    for line in reversed(lines[: first_line(statement) - 1]):
        if not line.lstrip().startswith("#"):
            break
        if _TODO in line:
            return True
    return False
