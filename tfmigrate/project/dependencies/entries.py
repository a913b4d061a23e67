"""Edits the entries of one list of requirements in place, and leaves the text between them alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tfmigrate.project.dependencies import known
from tfmigrate.project.dependencies.lifting import Lifter, Pin

# A stretch of the text, and what takes its place.
Splice = tuple[int, int, str]


class Layout(Enum):
    LINES = auto()
    COMMAS = auto()
    # A string that is no item of a list, so that it can neither go nor get a neighbour.
    ALONE = auto()


@dataclass(frozen=True)
class Entry:
    """`start` and `end` take in the quotes."""

    start: int
    end: int
    layout: Layout

    def quote(self, text: str) -> str:
        return text[self.start] if text[self.start] in "'\"" else ""

    def pin(self, text: str) -> Pin | None:
        quote = self.quote(text)
        return Pin.parse(text[self.start : self.end].removeprefix(quote).removesuffix(quote))


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def lifted(text: str, entries: Sequence[Entry], lifter: Lifter, missing: Sequence[str]) -> list[Splice]:
    """The `missing` requirements go beside TensorFlow."""
    pins = {entry: pin for entry in entries if (pin := entry.pin(text))}
    splices: list[Splice] = []
    for (entry, old), new in zip(pins.items(), lifter.lift_all(list(pins.values())), strict=True):
        quote = entry.quote(text)
        if new is None and entry.layout is not Layout.ALONE:
            splices.append(cut(text, entry))
        elif new != old:
            splices.append((entry.start, entry.end, f"{quote}{new or known.TENSORFLOW}{quote}"))
        if new and known.is_tensorflow(new.name) and new.holds() and entry.layout is not Layout.ALONE:
            splices.append(added(text, entry, missing))
            missing = ()
    return splices


def line_of(text: str, entry: Entry) -> tuple[int, int]:
    return text.rfind("\n", 0, entry.start) + 1, text.index("\n", entry.end) + 1


def cut(text: str, entry: Entry) -> Splice:
    start, end = line_of(text, entry)
    before, after = text[start : entry.start], text[entry.end : end]
    if not before.strip(" \t-") and re.fullmatch(r"\s*,?\s*(?:#.*\s*)?", after):
        return start, end, ""
    if entry.layout is Layout.COMMAS and (comma := re.compile(r"\s*,[ \t]*").match(text, entry.end)):
        return entry.start, comma.end(), ""
    return start + len(before.rstrip(", ") or before), entry.end, ""


def added(text: str, beside: Entry, requirements: Sequence[str]) -> Splice:
    start, end = line_of(text, beside)
    lead, quote = text[start : beside.start], beside.quote(text)
    if beside.layout is Layout.LINES:
        lead = "    " if "=" in lead else lead
        return end, end, "".join(f"{lead}{quote}{requirement}{quote}\n" for requirement in requirements)
    gap = f"\n{lead}" if lead.isspace() else " "
    return beside.end, beside.end, "".join(f",{gap}{quote}{requirement}{quote}" for requirement in requirements)
