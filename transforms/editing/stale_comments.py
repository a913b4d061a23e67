"""Comments that only spoke of a Session or an initializer, and go with it."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.transforms.editing.comments import comments_in

OF_SESSIONS = re.compile(r"(?i)\bsess|initiali[sz]|\binit\b|launch|\bgraph\b|初始化|会话|초기화|세션")
_FOR_TOOLS_OR_LATER = re.compile(r"(?i)todo|fixme|noqa|pylint|type:|^#!|coding[:=]|^#\s*(%%|In\s*\[)")
_MOST_LINES = 3


def stale_comments(text: list[str], statement: ast.stmt, last: ast.stmt) -> Iterator[str]:
    """The statements from `statement` to `last` go, and `text` holds the file's lines."""
    end = last.end_lineno or last.lineno
    for comment in comments_in(text[statement.lineno - 1]) if statement.lineno == statement.end_lineno else ():
        if not _FOR_TOOLS_OR_LATER.search(comment):
            yield comment
    above = []
    for line in range(statement.lineno - 1, 0, -1):
        if not text[line - 1].lstrip().startswith("#"):
            break
        above.append(text[line - 1].strip())
    # A comment may also be about the code that follows without a break.
    following = text[end] if end < len(text) else ""
    ends = not following.strip() or following.lstrip().startswith("#") or following[: statement.col_offset].strip()
    fit = len(above) <= _MOST_LINES and not any(map(_FOR_TOOLS_OR_LATER.search, above))
    if fit and (ends or isinstance(statement, ast.With)) and any(map(OF_SESSIONS.search, above)):
        yield from above
