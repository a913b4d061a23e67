"""The report for a terminal, as (line, style) pairs."""

from collections.abc import Iterator, Sequence

from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.project.writing import Change
from tfmigrate.report import codes
from tfmigrate.report.escaping import printable
from tfmigrate.report.survey import (
    TRACED_ONCE,
    TRACED_ONCE_NOTE,
    Survey,
    files_in,
    form_of,
    is_program,
    name_of,
    plural,
    proof_of,
)

Line = tuple[str, str]
_STYLES = {
    Status.NATIVE: "green",
    Status.TRACED: "green",
    Status.PARTIAL: "yellow",
    Status.COMPAT: "yellow",
    Status.MANUAL: "red",
    Status.SKIPPED: "magenta",
}
_SHOWN_AFTER_REWRITE = 10
_ABOUT_OTHER_FILES = ("TFM107", "TFM108", "TFM124")


def _finding(survey: Survey, finding: Finding) -> Iterator[Line]:
    yield printable(f"  {survey.locate(finding)}: {finding.code} {finding.cause}"), ""
    yield printable(f"      {finding.advice}"), "dim"


def _heading(program: Program) -> Line:
    status = program.status if is_program(program) else "file"
    details = "; ".join(filter(None, (form_of(program), proof_of(program))))
    return printable(f"{status:<8} {name_of(program)}{f'  ({details})' if details else ''}"), _STYLES[program.status]


def program_lines(survey: Survey, program: Program) -> Iterator[Line]:
    yield _heading(program)
    if program.form == TRACED_ONCE:
        yield f"  {TRACED_ONCE_NOTE}", "dim"
    for finding in program.findings:
        yield from _finding(survey, finding)


def _next(advice: str, command: str | None) -> Line:
    return printable(f"Next: {advice[0].lower()}{advice[1:]}{f': {command}' if command else '.'}"), ""


def warnings(survey: Survey) -> Iterator[Line]:
    """What a patch alone does not show."""
    for finding in survey.findings:
        if finding.status == Status.SKIPPED or finding.code in _ABOUT_OTHER_FILES:
            yield from _finding(survey, finding)
    yield survey.headline(), "bold"


def report(survey: Survey) -> Iterator[Line]:
    shown = [program for program in survey.programs if is_program(program) or program.findings]
    for program in shown:
        yield from program_lines(survey, program)
    if survey.blockers:
        yield "", ""
        yield "Blockers, by the code that they hold back:", "bold"
    for blocker in survey.blockers:
        held = f"{plural(blocker.lines, 'line')} in {plural(blocker.programs, 'program')}"
        yield f"  {blocker.code} {codes.title(blocker.code)}: {held}", ""
    for check in survey.verdicts.checks if survey.verdicts else ():
        yield printable(f"verify: {check.verdict} for {check.name}: {check.summary}"), ""
    if shown:
        yield "", ""
    yield survey.headline(), "bold"
    yield _next(*survey.next_step())


def summary(survey: Survey, written: Sequence[Change], next_step: tuple[str, str | None] | None) -> Iterator[Line]:
    """What a rewrite ends with: all that was skipped, and the first programs of each other status."""
    shown = set()
    for status in Status:
        programs = [program for program in survey.programs if program.status == status and is_program(program)]
        limit = len(programs) if status == Status.SKIPPED else _SHOWN_AFTER_REWRITE
        for program in programs[:limit]:
            yield _heading(program)
            causes = [finding for finding in program.findings if finding.is_blocker]
            blockers = [finding for finding in causes if finding.status == status] or causes
            for finding in blockers[:3]:
                shown.add(finding)
                yield from _finding(survey, finding)
        if len(programs) > limit:
            yield f"{status:<8} and {len(programs) - limit} more", _STYLES[status]
    for finding in survey.findings:
        if finding.code in _ABOUT_OTHER_FILES:
            shown.add(finding)
            yield from _finding(survey, finding)
    if any(survey.counts.values()):
        yield "", ""
    if hidden := len(set(survey.findings) - shown):
        yield f"`tfmigrate report` shows {plural(hidden, 'more finding' if shown else 'finding')}.", ""
    yield f"{survey.tally()} {files_in(written)} written.", "bold"
    if next_step:
        yield _next(*next_step)
