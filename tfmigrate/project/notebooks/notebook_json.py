"""Reads and replaces the source of a notebook's code cells, leaving every other byte of its JSON alone."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tfmigrate.project.errors import Unusable
from tfmigrate.project.text import split_lines, with_plain_line_ends

_SEPARATORS = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Cell:
    # Counted from 1 over all cells, as Ruff does.
    number: int
    source: str
    # Where the JSON value of the source lies in the document.
    start: int
    end: int


def _skip(document: str, position: int) -> int:
    return _SEPARATORS.match(document, position).end()  # type: ignore[union-attr]  # It matches the empty string.


def _each(document: str, start: int, read: Callable[[Any, int], int | None]) -> int:
    """Calls `read` with the key or index and the position of each member. It may return where the member ends."""
    position, index = _skip(document, start + 1), 0
    while document[position] not in "]}":
        key: Any = index
        if document[start] == "{":
            key, position = _DECODER.raw_decode(document, position)
            position = _skip(document, position)
        position = _skip(document, read(key, position) or _DECODER.raw_decode(document, position)[1])
        index += 1
    return position + 1


def code_cells(document: str) -> list[Cell]:
    """Empty for a notebook in another language."""
    spans: list[tuple[int, int]] = []

    def read_source(key: str, start: int) -> None:
        if key in ("source", "input"):
            spans[-1] = (start, _DECODER.raw_decode(document, start)[1])

    def read_cell(_: int, start: int) -> int:
        spans.append((0, 0))
        return _each(document, start, read_source)

    def read_sheet(key: str, start: int) -> int | None:
        if key == "worksheets":  # Format 3 keeps its cells one level down.
            return _each(document, start, lambda _, sheet: _each(document, sheet, read_sheet))
        return _each(document, start, read_cell) if key == "cells" else None

    try:
        notebook = json.loads(document.removeprefix("\ufeff"))
        metadata = notebook.get("metadata", {})
        language = metadata.get("language_info", {}).get("name") or metadata.get("kernelspec", {}).get("language")
        if "python" not in (language or "python").lower():
            return []
        cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
        _each(document, _skip(document, 0), read_sheet)
        return [
            Cell(number, with_plain_line_ends("".join(json.loads(document[start:end]))), start, end)
            for number, (cell, (start, end)) in enumerate(zip(cells, spans, strict=True), 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        detail = error.msg if isinstance(error, json.JSONDecodeError) else "it has no well-formed list of cells"
        advice = "Open it in Jupyter and save it again, or exclude it."
        raise Unusable(
            "TFM102", f"The file is not a notebook: {detail}.", advice, getattr(error, "lineno", 1)
        ) from error


def with_sources(document: str, sources: Mapping[Cell, str]) -> str:
    pieces, position = [], 0
    ascii_only = document.isascii()
    for cell in sorted(sources, key=lambda cell: cell.start):
        pieces += [document[position : cell.start], _value(document, cell, sources[cell], ascii_only)]
        position = cell.end
    return "".join(pieces) + document[position:]


def _value(document: str, cell: Cell, source: str, ascii_only: bool) -> str:
    """The source as JSON, laid out as the old one was."""
    old = document[cell.start : cell.end]
    old_value = json.loads(old)
    old_source = "".join(old_value)
    if not old_source.endswith("\n"):
        source = source.removesuffix("\n")
    if "\r\n" in old_source:
        source = source.replace("\n", "\r\n")
    if isinstance(old_value, str):
        return json.dumps(source, ensure_ascii=ascii_only)
    # Writers differ in what they escape, so a line that stays is written as it was.
    spellings = {json.loads(item): item for item in re.findall(r'"(?:[^"\\]|\\.)*"', old)}
    items = [spellings.get(line) or json.dumps(line, ensure_ascii=ascii_only) for line in split_lines(source)]
    inside = old[1:-1]
    before, after = inside[: len(inside) - len(inside.lstrip())], inside[len(inside.rstrip()) :]
    return f"[{before}{f',{before}'.join(items)}{after}]" if items else "[]"
