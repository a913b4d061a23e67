"""Unified diffs: bytes for `git apply`, and a readable form for a terminal."""

import difflib
import io
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfmigrate.project.errors import Unusable
from tfmigrate.project.notebooks.notebook import Notebook
from tfmigrate.project.stamps import is_stamped
from tfmigrate.project.text import decode, split_lines, utf16_of, with_plain_line_ends
from tfmigrate.project.writing import Change
from tfmigrate.report.escaping import printable


def _header_name(prefix: bytes, path: str) -> bytes:
    name = prefix + os.fsencode(path)
    if re.search(rb'[\x00-\x1f\x7f"\\]', name):
        return b'"' + re.sub(rb'[\x00-\x1f\x7f"\\]', lambda found: b"\\%03o" % found[0][0], name) + b'"'
    return name + b"\t" if b" " in name else name


def _file_patch(change: Change) -> Iterator[bytes]:
    old_name = b"/dev/null" if change.old is None else _header_name(b"a/", change.path)
    # Git ends a line at "\n" and nowhere else.
    old, new = (io.BytesIO(data).readlines() for data in (change.old or b"", change.new))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, old_name, _header_name(b"b/", change.path)):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def patch(changes: Sequence[Change]) -> bytes:
    return b"".join(line for change in changes for line in _file_patch(change))


def line_counts(change: Change) -> tuple[int, int]:
    """Lines added and removed."""
    from unidiff import PatchSet

    parsed = PatchSet(split_lines(patch([Change("file", change.old, change.new)]).decode("latin-1")))
    return parsed.added, parsed.removed


def apart(changes: Sequence[Change]) -> tuple[list[Change], dict[str, list[Change]]]:
    """The changes to the user's files, and by folder those to the copies of the support package."""
    own: list[Change] = []
    copies: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        (copies[os.path.dirname(change.path)] if is_stamped(change.new) else own).append(change)
    return own, dict(copies)


def stat(changes: Sequence[Change]) -> Iterator[str]:
    own, copies = apart(changes)
    counts = {printable(change.path): line_counts(change) for change in own}
    for folder, files in copies.items():
        added, removed = map(sum, zip(*map(line_counts, files), strict=True))
        counts[printable(f"{folder}/ ({len(files)})")] = added, removed
    width = max(map(len, counts), default=0)
    scale = min(1, 40 / max((sum(pair) for pair in counts.values()), default=1))
    for name, (added, removed) in counts.items():
        bar = "+" * math.ceil(added * scale) + "-" * math.ceil(removed * scale)
        yield f" {name:<{width}} | {added + removed:>5} {bar}"
    added, removed = (sum(pair[side] for pair in counts.values()) for side in (0, 1))
    files_changed = f"{len(changes)} file{'' if len(changes) == 1 else 's'} changed"
    yield f" {files_changed}, {added} insertions(+), {removed} deletions(-)"


def readable_parts(path: str, old: bytes, new: bytes) -> list[tuple[int | None, str, str]]:
    """(cell, old text, new text): one for each code cell of a notebook, or one for the whole of another file."""
    try:
        if not path.endswith(".ipynb"):
            return [(None, decode(old), decode(new))]
        before, after = ({cell.number: cell.source for cell in Notebook(data).cells} for data in (old, new))
        return [(number, before.get(number, ""), after.get(number, "")) for number in sorted({*before, *after})]
    except Unusable:
        return [(None, _as_far_as_it_decodes(old), _as_far_as_it_decodes(new))]


def _as_far_as_it_decodes(data: bytes) -> str:
    return with_plain_line_ends(data.decode("utf-16" if utf16_of(data) else "utf-8", errors="replace"))


def all_readable(changes: Sequence[Change]) -> Iterator[tuple[str, str]]:
    """With one line for each copy of the support package."""
    own, copies = apart(changes)
    yield from (line for change in own for line in readable(change))
    for folder, files in copies.items():
        lines = sum(change.new.count(b"\n") for change in files)
        yield printable(f"{folder}/: {lines:,} lines of support code, which a patch into a file or pipe holds"), "dim"


def readable(change: Change) -> Iterator[tuple[str, str]]:
    """(line, style) pairs."""
    for cell, old, new in readable_parts(change.path, change.old or b"", change.new):
        name = f"{change.path}:cell {cell}" if cell else change.path
        old_name = "/dev/null" if change.old is None else f"a/{name}"
        for index, line in enumerate(difflib.unified_diff(split_lines(old), split_lines(new), old_name, f"b/{name}")):
            style = "bold" if index < 2 else {"+": "green", "-": "red", "@": "cyan"}.get(line[0], "")
            yield printable(line.removesuffix("\n")), style
