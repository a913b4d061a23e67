"""Writes findings into the code, above the lines that they are about."""

import ast
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from tfmigrate.findings import Finding, Status
from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.editing.blocks import Line, Statement, comment

_TODO = "TODO(tfmigrate):"
_BLOCKER = "tfmigrate: not native because"


def add_comments(plan: Plan, text: str, given: list[Finding]) -> None:
    """The first blocker is noted only while the file changes anyway, so that a second run leaves the file alone."""
    notes: dict[ast.stmt, dict[str, None]] = defaultdict(dict)
    blocker = min((finding for finding in given if finding.status is Status.COMPAT), default=None)
    for finding in sorted({*plan.findings, *given}):
        if finding.status is Status.MANUAL and finding in plan.findings:
            note = f"{_TODO} {finding.cause}. {finding.advice}"
        elif finding == blocker and plan.has_edits and _BLOCKER not in text:
            note = f"{_BLOCKER} {finding.cause[:1].lower()}{finding.cause[1:]}"
        else:
            continue
        if statement := _statement_at(plan, finding.line):
            notes[statement][note] = None
    lines = text.split("\n")
    for statement, texts in notes.items():
        if not _has_todo(lines, statement):
            plan.edit_statement(statement, partial(_commented, list(texts)), first=True)


def _statement_at(plan: Plan, line: int) -> ast.stmt | None:
    """The innermost statement on a line that has room for a comment above it."""
    statements = (node for node in plan.source.parents if isinstance(node, ast.stmt) and not plan.is_elif(node))
    covering = (node for node in statements if _first_line(node) <= line <= (node.end_lineno or 0))
    return max(covering, key=lambda node: (node.lineno, -node.col_offset), default=None)


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _has_todo(lines: list[str], statement: ast.stmt) -> bool:
    for line in reversed(lines[: _first_line(statement) - 1]):
        if not line.lstrip().startswith("#"):
            break
        if _TODO in line:
            return True
    return False


def _commented(texts: list[str], statement: Statement) -> Sequence[Line]:
    wrapped = (line for text in texts for line in textwrap.wrap(text, 96, break_long_words=False))
    return [statement.with_changes(leading_lines=[*statement.leading_lines, *map(comment, wrapped)])]
