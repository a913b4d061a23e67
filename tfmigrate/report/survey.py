"""What every report format shows: the programs, their findings, and the changes done and still to do."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import Outcome
from tfmigrate.pipeline.files.sources import as_text
from tfmigrate.project.errors import Unusable
from tfmigrate.project.notebooks.notebook import Notebook
from tfmigrate.project.text import split_lines
from tfmigrate.project.writing import Change
from tfmigrate.report import patch, verdicts

FORMS = {1: "Keras model", 2: "Keras layers", 3: "model class", 4: "named weights", 5: "traced once"}
TRACED_ONCE = 5
TRACED_ONCE_NOTE = "The builder is traced once, so a debugger cannot step through it during training."
_SUPPRESSION = re.compile(r"#\s*tfmigrate:\s*ignore\[([\w, ]+)\]")


@dataclass(frozen=True)
class Location:
    path: str
    # In a notebook, the line of its JSON.
    line: int
    cell: int | None = None
    cell_line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:cell {self.cell}:{self.cell_line}" if self.cell else f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Blocker:
    code: str
    findings: list[Finding]
    programs: int
    lines: int

    @property
    def severity(self) -> int:
        return list(Status).index(worst(*(finding.status for finding in self.findings)))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def files_in(changes: Sequence[Change]) -> str:
    own = len(patch.apart(changes)[0])
    support = plural(len(changes) - own, "support file")
    return plural(own, "file") if own == len(changes) else f"{plural(own, 'file')} and {support}" if own else support


def name_of(program: Program) -> str:
    first, *others = program.entry_points or program.files
    return f"{first} and {len(others)} more" if others else first


def form_of(program: Program) -> str:
    if program.form == 1 and not program.variables:
        return "form 1, no variables"
    return f"form {program.form}, {FORMS[program.form]}" if program.form else ""


def proof_of(program: Program) -> str:
    """What a status that promises the same numbers rests on."""
    if program.verified:
        return f"verified by {', '.join(program.verified)}"
    return "not verified" if is_program(program) and program.status not in (Status.MANUAL, Status.SKIPPED) else ""


def is_program(program: Program) -> bool:
    """False for lone files with nothing to run, such as a list of requirements."""
    return bool(program.entry_points or program.form or program.status != Status.NATIVE)


class Survey:
    """`given` is the path as the user typed it. `select` and `ignore` are prefixes of codes.

    `flags` are those that `rewrite` needs in order to do what is shown.
    """

    def __init__(
        self,
        given: Path,
        history: History,
        outcome: Outcome,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        flags: Sequence[str] = (),
    ) -> None:
        self.given, self._flags = given, flags
        self.root = history.root
        self.pending = outcome.changes
        self.current = history.current
        self._notebook: Callable[[str], Notebook | None] = cache(self._read_notebook)
        self.lines: Callable[[str], list[str]] = cache(self._read_lines)
        programs = history.programs(outcome)
        if not given.is_dir():
            wanted = {given.name, *(path for program in outcome.programs for path in program.files)}
            programs = [program for program in programs if wanted.intersection(program.files)]

        def shown(finding: Finding) -> bool:
            chosen = finding.code.startswith(tuple(select) or "") and not finding.code.startswith(tuple(ignore))
            return chosen and not self._is_suppressed(finding)

        self.programs = [replace(p, findings=sorted(filter(shown, p.findings))) for p in programs]
        self.programs.sort(key=lambda program: program.entry_points or program.files)
        changing = {change.path for change in self.pending}
        self.applied = [change for change in history.applied() if change.path not in changing]
        own_pending, _ = patch.apart(self.pending)
        self.verdicts = None if own_pending else verdicts.load(self.root)

    def _read_notebook(self, path: str) -> Notebook | None:
        try:
            return Notebook(self.current(path) or b"") if path.endswith(".ipynb") else None
        except Unusable:
            return None

    def _read_lines(self, path: str) -> list[str]:
        try:
            return split_lines(as_text(path, self.current(path) or b""))
        except Unusable:
            return []

    def _is_suppressed(self, finding: Finding) -> bool:
        """By a comment on the line, or in the comments just above it."""
        if finding.status == Status.SKIPPED:
            return False
        *above, line = self.lines(finding.path)[: finding.line] or [""]
        while above and above[-1].lstrip().startswith("#"):
            line += above.pop()
        return any(finding.code in re.findall(r"\w+", codes) for codes in _SUPPRESSION.findall(line))

    def locate(self, finding: Finding) -> Location:
        notebook = self._notebook(finding.path)
        if not notebook or not notebook.cells:
            return Location(finding.path, finding.line)
        cell, inside, line = notebook.locate(finding.line)
        return Location(finding.path, line, cell, inside)

    def from_here(self, path: str) -> str:
        """The path of a project's file from the current folder, where CI services look for it."""
        file, here = self.root / path, Path.cwd().resolve()
        return file.relative_to(here).as_posix() if file.is_relative_to(here) else path

    @cached_property
    def findings(self) -> list[Finding]:
        return sorted(finding for program in self.programs for finding in program.findings)

    @cached_property
    def counts(self) -> dict[Status, int]:
        counts = Counter(program.status for program in self.programs if is_program(program))
        return {status: counts[status] for status in Status}

    @cached_property
    def sizes(self) -> dict[Status, int]:
        """The lines of the user's code that have each status."""
        sizes = Counter[Status]()
        for program in filter(is_program, self.programs):
            sizes[program.status] += sum(len(self.lines(path)) for path in program.files)
        return {status: sizes[status] for status in Status}

    @cached_property
    def blockers(self) -> list[Blocker]:
        """The reasons why programs are not native, the one that holds back the most code first."""
        held: dict[str, list[Program]] = defaultdict(list)
        for program in self.programs:
            for code in {finding.code for finding in program.findings if finding.is_blocker}:
                held[code].append(program)
        blockers = [
            Blocker(
                code,
                [f for program in programs for f in program.findings if f.code == code and f.is_blocker],
                len(programs),
                sum(len(self.lines(path)) for program in programs for path in program.files),
            )
            for code, programs in held.items()
        ]
        return sorted(blockers, key=lambda blocker: (-blocker.lines, -blocker.severity, blocker.code))

    def tally(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.counts.items() if count)
        verified = sum(bool(program.verified) for program in self.programs if is_program(program))
        counts += f"; {verified:,} verified" * bool(verified)
        return f"{plural(sum(self.counts.values()), 'program')}: {counts}." if counts else "No TensorFlow 1 programs."

    def headline(self) -> str:
        if self.pending:
            return f"{self.tally()} A rewrite would change {files_in(self.pending)}."
        return f"{self.tally()} {files_in(self.applied)} rewritten." if self.applied else self.tally()

    def next_step(self) -> tuple[str, str | None]:
        """What to do next, and the command for it."""

        def command(name: str) -> str:
            return shlex.join(["tfmigrate", name, str(self.given)])

        if self.pending:
            return "Apply the changes", " ".join([command("rewrite"), *self._flags])
        runnable = any(is_program(p) and p.status not in (Status.MANUAL, Status.SKIPPED) for p in self.programs)
        if self.verdicts and self.verdicts.verdict == "differs":
            return "Fix the difference that verify found, then check again", command("verify")
        if self.applied and runnable and not self.verdicts:
            return "Check that the numbers did not change", command("verify")
        if self.blockers:
            return "Remove the biggest blocker, then rewrite again", f"tfmigrate explain {self.blockers[0].code}"
        if self.verdicts and self.verdicts.verdict != "equal":
            return "Give verify a command that runs the program", f"{command('verify')} --run 'SCRIPT ARGS'"
        return ("Review the changes and commit them" if self.applied else "Nothing to do"), None
