"""Presents a notebook as one Python module, and splits the migrated module back into its cells."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from tfmigrate.core.walking import first_line
from tfmigrate.project import syntax
from tfmigrate.project.errors import Unusable
from tfmigrate.project.notebooks import magics, notebook_json
from tfmigrate.project.text import split_lines

_MARKER = re.compile(r"[ \t]*# %% \[tfmigrate cell (\d+)\]\n?")


class Notebook:
    def __init__(self, data: bytes) -> None:
        try:
            self._document = data.decode()
        except UnicodeDecodeError as error:
            raise Unusable("TFM101", f"The notebook is not UTF-8: {error}.", "Save it again from Jupyter.") from error
        self.cells = [cell for cell in notebook_json.code_cells(self._document) if cell.source.strip()]
        self._masked = [magics.mask(cell.source) for cell in self.cells]
        self._first_lines: list[int] = []
        self.text = ""
        for cell, masked in zip(self.cells, self._masked, strict=True):
            self._first_lines.append(self.text.count("\n") + 1)
            self.text += f"# %% [tfmigrate cell {cell.number}]\n{masked}"

    def locate(self, line: int) -> tuple[int, int, int]:
        """For a line of `text`: its cell's number, its line in the cell, and its line in the JSON file."""
        index = max(0, bisect_right(self._first_lines, line) - 1)
        cell = self.cells[index]
        inside = max(1, line - self._first_lines[index]) + magics.header(cell.source).count("\n")
        below = min(inside, self._document.count("\n", cell.start, cell.end))
        return cell.number, inside, self._document.count("\n", 0, cell.start) + 1 + below

    def first_line(self, cell: notebook_json.Cell) -> int:
        return self._first_lines[self.cells.index(cell)] + 1

    def with_text(self, text: str) -> bytes:
        """The notebook whose cells, run in order, do what `text` does."""
        written = "".join(cell.source for cell in self.cells)
        sources = {}
        for cell, old, new in zip(self.cells, self._masked, self._split(text), strict=True):
            if new.strip("\n") == old.strip("\n"):
                continue
            if any(magics.is_foreign(code) for code in magics.hidden_code(old + new)):
                cause = f"Cell {cell.number} would have to share its code with a cell that is not Python."
                advice = "Move the cell that starts with `%%` above or below the cells that build the graph."
                raise Unusable("TFM104", cause, advice, self.first_line(cell))
            new = magics.unmask(new.strip("\n") + "\n", written) if new.strip() else ""
            sources[cell] = new and magics.header(cell.source) + new
        return notebook_json.with_sources(self._document, sources).encode()

    @cached_property
    def _cell_of_line(self) -> dict[str, int]:
        """Lines that only one cell has. They place code whose marker moved away with another statement."""
        holders = defaultdict(set)
        for index, masked in enumerate(self._masked):
            for line in split_lines(masked):
                holders[line].add(index)
        return {line: indices.pop() for line, indices in holders.items() if len(indices) == 1}

    def _split(self, text: str) -> list[str]:
        """Cuts only between top-level statements and never reorders, so no cut can change what the code does."""
        lines = split_lines(text)
        index_of = {cell.number: index for index, cell in enumerate(self.cells)}
        hints: list[tuple[int, int]] = []
        previous_end = 0
        for statement in [*syntax.parse(text).body, None]:
            start = len(lines)
            if statement:
                start = first_line(statement) - 1
            cut = previous_end
            for row in range(previous_end, start):
                if (marker := _MARKER.fullmatch(lines[row])) and int(marker[1]) in index_of:
                    hints.append((cut := row, index_of[int(marker[1])]))
            if statement and start >= previous_end and lines[start] in self._cell_of_line:
                hints.append((cut, self._cell_of_line[lines[start]]))
            previous_end = (statement.end_lineno or 0) if statement else 0
        starts: dict[int, int] = {}
        for row, index in _longest_ordered(hints):
            starts.setdefault(index, row)
        parts = [""] * len(self.cells)
        rows = [0, *list(starts.values())[1:], len(lines)]
        for index, start, end in zip(starts or [0], rows, rows[1:], strict=False):
            parts[index] = "".join(_without_marker(line) for line in lines[start:end])
        return parts


def _without_marker(line: str) -> str:
    return "" if _MARKER.fullmatch(line) else _MARKER.sub("\n", line)


def _longest_ordered(hints: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most (row, cell) hints that agree with the order of the cells."""
    chains: list[list[tuple[int, int]]] = []
    for hint in hints:
        length = bisect_right(chains, hint[1], key=lambda chain: chain[-1][1])
        chains[length : length + 1] = [[*(chains[length - 1] if length else []), hint]]
    return chains[-1] if chains else []
