"""The outcome of a comparison, and its text and JSON forms."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from tfmigrate.project.errors import ProjectError

VERSION = 1
_LISTED = 8


class VerifyError(ProjectError):
    """Nothing can be compared. The message is one line for the user."""


class Verdict(StrEnum):
    EQUAL = "equal"
    DIFFERS = "differs"
    UNVERIFIED = "unverified"

    @property
    def exit_code(self) -> int:
        return list(Verdict).index(self)


@dataclass
class Difference:
    # Counts the old side's runs from 1, without those that only initialize. None for the start and for structure.
    step: int | None
    what: str
    old: str | None = None
    new: str | None = None
    max_abs: float | None = None
    max_rel: float | None = None
    cause: str | None = None


@dataclass
class Coverage:
    steps: int = 0
    updates: int = 0
    values: int = 0
    variables: int = 0
    printed: int = 0
    # Those of the printed numbers that are not whole, and so say more than a count of steps does.
    fractions: int = 0
    files: int = 0
    tests: int = 0
    # The statements that run a graph in the files that the old side loaded, and how many of them were compared.
    # A recording of version 1 does not have the first.
    sites: int | None = None
    sites_compared: int = 0
    loops_left: int = 0
    # Whether the run was stopped before the program's end.
    cut: bool = False
    never_reached: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


@dataclass
class Series:
    name: str
    steps: list[int] = field(default_factory=list)
    old: list[float] = field(default_factory=list)
    new: list[float] = field(default_factory=list)


@dataclass
class Check:
    """One entry point, compared once."""

    entry: str
    # None for sample inputs.
    command: str | None
    title: str
    verdict: Verdict = Verdict.UNVERIFIED
    summary: str = ""
    reference: dict[str, Any] | None = None
    evidence: list[str] = field(default_factory=list)
    difference: Difference | None = None
    coverage: Coverage = field(default_factory=Coverage)
    notes: list[str] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    # The files whose statements were running in the old side's steps.
    files: list[str] = field(default_factory=list)
    # A command that may get further.
    suggestion: str | None = None


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@dataclass
class Results:
    checks: list[Check] = field(default_factory=list)
    # Models that no entry point builds and that verify could not build either, with the reason.
    not_built: dict[str, str] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        verdicts = {check.verdict for check in self.checks}
        if Verdict.DIFFERS in verdicts:
            return Verdict.DIFFERS
        return Verdict.EQUAL if verdicts == {Verdict.EQUAL} else Verdict.UNVERIFIED

    def as_json(self) -> dict[str, Any]:
        return {"version": VERSION, "verdict": self.verdict, **asdict(self)}

    def not_built_lines(self) -> list[str]:
        return [_harmless(f"could not build {model}: {reason}") for model, reason in self.not_built.items()]

    def closing_lines(self) -> list[str]:
        lines = self.not_built_lines()
        if not self.checks:
            lines.append("could not verify: found no entry point that uses TensorFlow; name one with --run")
        elif len(self.checks) > 1:
            equal, differing, rest = (sum(check.verdict is kind for check in self.checks) for kind in Verdict)
            lines.append(f"{equal} equal, {differing} different, {rest} not verified.")
        return lines


def as_text(check: Check) -> list[str]:
    heading = "could not verify" if check.verdict is Verdict.UNVERIFIED else check.verdict
    rows: list[tuple[str, str | None]] = []
    if difference := check.difference:
        rows += [("old", difference.old), ("new", difference.new)]
        if difference.max_abs is not None:
            relative = "" if difference.max_rel is None else f", {difference.max_rel:.3g} relative"
            rows.append(("error", f"up to {difference.max_abs:.3g} absolute{relative}"))
        rows.append(("likely cause", difference.cause))
    if check.reference:
        version = f"TensorFlow {check.reference['tensorflow']}"
        way = "tfmigrate's own support code" if check.reference.get("support") else "compat.v1"
        rows.append(("reference", f"emulated, on {version} with {way}" if check.reference["emulated"] else version))
    rows.append(("evidence", "; ".join(check.evidence)))
    rows.append(("never reached", _some(check.coverage.never_reached)))
    rows.append(("not compared", _some(check.coverage.not_compared)))
    rows += [("note", note) for note in check.notes]
    rows.append(("try", check.suggestion))
    lines = [f"{heading}: {check.title}{extent(check)}", f"  {check.summary}"]
    lines += [f"  {label + ':':<15}{text}" for label, text in rows if text]
    return [_harmless(line) for line in lines]


def extent(check: Check) -> str:
    """How much of the program the verdict speaks for."""
    if check.reference is None:
        return ""
    coverage = check.coverage
    whole = "" if coverage.sites is None else f"{coverage.sites_compared} of "
    parts = [f"{whole}{counted(coverage.sites or coverage.sites_compared, 'run site')} compared"]
    parts += [f"{counted(coverage.loops_left, 'loop')} cut short"] * bool(coverage.loops_left)
    parts.append(f"run cut after {counted(coverage.steps, 'step')}" if coverage.cut else "ran to its end")
    parts += ["both sides share tfmigrate's support code"] * (check.reference.get("support") == "both")
    return f" ({'; '.join(parts)})"


def _harmless(line: str) -> str:
    """Names and messages come from the user's program, and must not drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _some(items: Sequence[str]) -> str:
    return "; ".join(items[:_LISTED]) + (f"; and {len(items) - _LISTED} more" if len(items) > _LISTED else "")
