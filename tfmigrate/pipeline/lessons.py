"""What running a migration has shown, for the next attempt at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.core.target import Target
from tfmigrate.project.text import line_mapping
from tfmigrate.transforms.libraries.repairs import Repair, repaired

_REPAIRED = "This failed on today's numpy when it was run, so it now goes through a helper that does what numpy 1 did."


@dataclass(frozen=True)
class Setback:
    """A program did not verify on this rung."""

    # Its first file.
    program: str
    rung: Target
    finding: Finding


def with_repairs(programs: list[Program], sources: Mapping[str, str], repairs: Sequence[Repair]) -> list[Program]:
    for repair in repairs:
        path = repair.path
        program = next((program for program in programs if path in program.files), None)
        text = program.texts.get(path, sources[path]) if program else sources[path]
        new = repaired(repair, text)
        if new == text:
            continue
        if program is None:
            programs = [*programs, program := Program([path], [], Status.NATIVE)]
        line = [each.strip() for each in text.split("\n")].index(repair.line) + 1
        program.texts[path] = new
        program.findings.append(
            Finding(path, line_mapping(text, sources[path])(line), "TFM702", _REPAIRED, "Nothing needs to be done.")
        )
    return programs
