"""Builds libcst statements from source text, and moves comments between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import libcst as cst

Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement
# Blank and comment lines may stand between statements until a block is closed.
Line = Statement | cst.EmptyLine

PRINTER = cst.Module([])
BLANK = cst.EmptyLine(indent=False)
# The space above a statement that has gone. It adds to no other.
GAP = cst.EmptyLine(indent=False)


def lines(text: str) -> list[Line]:
    """The statements and comments of unindented source text."""
    module = cst.parse_module(text + "\n")
    return [*module.header, *module.body, *module.footer]


def comment(text: str) -> cst.EmptyLine:
    return cst.EmptyLine(comment=cst.Comment("# " + " ".join(text.split())))


def attach(body: Iterable[Line]) -> tuple[list[Statement], list[cst.EmptyLine]]:
    """Gives loose lines to the statement that follows them. Those at the end are returned."""
    statements: list[Statement] = []
    loose: list[cst.EmptyLine] = []
    for line in body:
        if isinstance(line, cst.EmptyLine):
            loose.append(line)
        else:
            statements.append(line.with_changes(leading_lines=_merged(loose, line.leading_lines)) if loose else line)
            loose = []
    return statements, loose


def _merged(loose: list[cst.EmptyLine], own: Sequence[cst.EmptyLine]) -> list[cst.EmptyLine]:
    """Joins the two, without letting removed statements leave a pile of blank lines."""
    merged: list[cst.EmptyLine] = []
    run: list[cst.EmptyLine] = []
    for line in [*loose, *own, None]:
        if line and not line.comment:
            run.append(line)
            continue
        made, mine = sum(blank is BLANK for blank in run), sum(any(blank is o for o in own) for blank in run)
        wanted = max(made, mine, len(run) - made - mine - sum(blank is GAP for blank in run), 1)
        merged += [*run[: min(wanted, 2)], *([line] if line else [])]
        run = []
    return merged


def as_footer(loose: list[cst.EmptyLine]) -> list[cst.EmptyLine]:
    """The comments that end a block, with the space between them."""
    comments = [index for index, line in enumerate(loose) if line.comment]
    return _merged(loose[comments[0] : comments[-1] + 1], ()) if comments else []


def without_leading_blanks(statement: Statement) -> Statement:
    leading = list(statement.leading_lines)
    while leading and not leading[0].comment:
        leading.pop(0)
    return statement.with_changes(leading_lines=leading)


def block(header: str, body: Iterable[Line]) -> Statement:
    """A compound statement. The header may have decorators, and ends with its colon."""
    statements, loose = attach(body)
    if statements:
        statements[0] = without_leading_blanks(statements[0])
    return cst.parse_statement(header + " pass").with_changes(
        body=cst.IndentedBlock(statements, footer=as_footer(loose))
    )


def comments_in(node: cst.CSTNode) -> list[cst.Comment]:
    collector = _CommentCollector()
    # Printing is several times quicker than visiting, and most code has no comment.
    if "#" in PRINTER.code_for_node(node):
        node.visit(collector)
    return collector.found


class _CommentCollector(cst.CSTVisitor):
    def __init__(self) -> None:
        self.found: list[cst.Comment] = []

    def on_visit(self, node: Any) -> bool:
        if type(node) is cst.Comment:
            self.found.append(node)
        return True


def remains(statement: Statement) -> list[Line]:
    """What a deleted statement leaves behind: its comments, and the space above it."""
    inner = comments_in(statement.with_changes(leading_lines=()))
    leading = list(statement.leading_lines)
    if len(leading) == 1 or (leading and not leading[0].comment and leading[1].comment):
        leading[0] = leading[0] if leading[0].comment else GAP
    return [*leading, *(cst.EmptyLine(comment=text) for text in inner)]


def with_comments_of(old: Statement, new: Sequence[Line]) -> list[Line]:
    """The new lines, with those comments of the old statement that they lack."""
    kept = Counter(text.value for line in new for text in comments_in(line))
    missing = []
    for text in comments_in(old.with_changes(leading_lines=())):
        kept[text.value] -= 1
        if kept[text.value] < 0:
            missing.append(text)
    result = list(new)
    if missing and result and isinstance(old, cst.SimpleStatementLine) and old.trailing_whitespace.comment:
        last = result[-1]
        if isinstance(last, cst.SimpleStatementLine) and not last.trailing_whitespace.comment:
            result[-1] = last.with_changes(trailing_whitespace=old.trailing_whitespace)
            missing.pop()
    return [*old.leading_lines, *(cst.EmptyLine(comment=text) for text in missing), *result]


def split_at_semicolons(line: Statement) -> list[Statement]:
    """One line for each statement of `a; b`."""
    if not isinstance(line, cst.SimpleStatementLine) or len(line.body) == 1:
        return [line]
    first, *rest = (small.with_changes(semicolon=cst.MaybeSentinel.DEFAULT) for small in line.body)
    return [line.with_changes(body=[first]), *(cst.SimpleStatementLine([small]) for small in rest)]
